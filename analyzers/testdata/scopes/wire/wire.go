// Package wire declares the scopes that its parent misuses.
package wire

import (
	"regexp"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//mpi:scope Farm
type farm[R, Label any] struct {
	Task   int      `mpi:"message"`
	Result R        `mpi:"message"`
	Stop   struct{} `mpi:"message"`
	Config []int    `mpi:"bcast"`
	Total  int      `mpi:"reduce,op=sum"`
	Before int      `mpi:"exscan,op=sum"`
}

// A Filter travels only through its codec.
type Filter struct{ Match func(string) bool }

//mpi:codec encodeFilter decodeFilter

func encodeFilter(Filter) ([]byte, error) { return nil, nil }
func decodeFilter(text []byte) (Filter, error) {
	r, err := regexp.Compile(string(text))
	return Filter{r.MatchString}, err
}

// Open makes a farm for slices of T, by way of a function literal.
func Open[U, T any](c *mpi.Comm) error {
	return func() error {
		_, err := NewFarm[[]T, U](c)
		return err
	}()
}
