package scope_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

//mpi:scope Farm
type farm[R any] struct {
	Task   int         `mpi:"message"`
	Result R           `mpi:"message"`
	Face   []float64   `mpi:"message,keyed"`
	Note   string      `mpi:"message,keyed"`
	Stop   struct{}    `mpi:"message"`
	Counts map[int]int `mpi:"allreduce,op=merge"`
	Names  []string    `mpi:"bcast"`
	Chain  *link       `mpi:"allreduce,op=closeRing"`
	Big    blob        `mpi:"allreduce,op=keepLeft"`
}

//mpi:scope Tables
type tables[C any] struct {
	Hits, Misses []int64 `mpi:"window"`
	Cells        []C     `mpi:"window"`
}

type link struct{ Next *link }

type blob struct{ Data []byte }

func merge[K comparable, V any](a, b map[K]V) map[K]V {
	maps.Copy(a, b)
	return a
}

// closeRing returns a value that can't travel.
func closeRing(a, _ *link) *link {
	a.Next = a
	return a
}

func keepLeft[T any](a, _ T) T { return a }

// These helpers panic, which fails the job.

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	ok(err)
	return v
}

func same[T any](got, want T) {
	if !reflect.DeepEqual(got, want) {
		panic(fmt.Sprintf("got %#v, want %#v", got, want))
	}
}

func failure[T any](_ T, err error) error { return err }

// says checks that a report has the words, and none of the runtime's for what the user has named.
func says(t *testing.T, report any, words ...string) {
	t.Helper()
	text := fmt.Sprint(report)
	has := func(word string) bool { return strings.Contains(text, word) }
	if slices.ContainsFunc(words, func(word string) bool { return !has(word) }) ||
		slices.ContainsFunc([]string{"tag ", "another field", "uint8", "_mpi"}, has) {
		t.Errorf("got %s\nwant %q", text, words)
	}
}

func newFarm(world *mpi.Comm) *Farm[[]string] { return must(NewFarm[[]string](world)) }
