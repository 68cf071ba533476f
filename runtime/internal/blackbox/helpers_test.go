package blackbox_test

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/transport"
)

// large is a number of bytes that no transport sends eagerly.
const large = 1 << 20

// eachConfig runs a subtest for each transport that can connect the ranks of one process.
func eachConfig(t *testing.T, test func(t *testing.T, config inprocess.Config)) {
	for _, c := range transport.Components() {
		t.Run(c.Name, func(t *testing.T) { test(t, inprocess.Config{Transports: c.Name}) })
	}
}

// everywhere runs fn on n ranks on every transport, in both standard and strict mode.
func everywhere(t *testing.T, n int, fn func(t *testing.T, c *mpi.Comm)) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		for _, config.Strict = range []bool{false, true} {
			config.Test(t, n, func(c *mpi.Comm) error {
				fn(t, c)
				return nil
			})
		}
	})
}

// ok ends the rank, and so the job, if err is not nil.
func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// errOf drops a call's first result.
func errOf[T any](_ T, err error) error { return err }

func is(t *testing.T, err, want error, what string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got error %v, want %v", what, err, want)
	}
}

func equal[T any](t *testing.T, got, want T, what string) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %.200s, want %.200s", what, fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want))
	}
}

func matches(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("no match for %#q in:\n%s", pattern, text)
		}
	}
}

// pattern returns n bytes that depend on their places and on the seed.
func pattern(n, seed int) []byte {
	data := make([]byte, n)
	for i := range min(n, 251) {
		data[i] = byte(i + seed + 1)
	}
	for done := 251; done < n; done *= 2 {
		copy(data[done:], data[:done])
	}
	return data
}

// transfer sends from rank 0 to rank 1, and returns the result of this rank's side.
func transfer(c *mpi.Comm, send, recv any) (mpi.Status, error) {
	if c.Rank() == 0 {
		return mpi.Status{}, c.Send(send, 1, 0)
	}
	return c.Recv(recv, 0, 0)
}
