package coll_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// A job is ranks inside the test's process.
type job struct {
	hosts      []int // the host of each rank
	algorithms string
	transports string
	strict     bool

	algorithmsOfRank0 string // if they differ
}

func ranks(n int) job { return job{hosts: make([]int, n)} }

// run returns each rank's error, from fn or else from Finalize.
func (j job) run(fn func(c *mpi.Comm) error) []error {
	results := make([]error, len(j.hosts))
	var wg sync.WaitGroup
	for rank, place := range launch.InProcessOn(j.hosts) {
		wg.Go(func() {
			env, err := comm.Init(func(c *setup.Config) {
				c.Job, c.Collectives, c.Transports, c.Strict = place, j.algorithms, j.transports, j.strict
				if rank == 0 && j.algorithmsOfRank0 != "" {
					c.Collectives = j.algorithmsOfRank0
				}
			})
			if err == nil {
				err = fn((*mpi.Comm)(env.World()))
			}
			if err != nil {
				place.Abort(1, err.Error())
			}
			if results[rank] = env.Finalize(); err != nil {
				results[rank] = err
			}
		})
	}
	wg.Wait()
	return results
}

func (j job) test(t *testing.T, fn func(c *mpi.Comm) error) {
	t.Helper()
	if err := errors.Join(j.run(fn)...); err != nil {
		t.Fatalf("%+v: %v", j, err)
	}
}

// expect returns an error unless err wraps sentinel and has all the texts.
func expect(err, sentinel error, texts ...string) error {
	if !errors.Is(err, sentinel) {
		return fmt.Errorf("%s: got %v, want %v", caller(), err, sentinel)
	}
	for _, text := range texts {
		if !strings.Contains(err.Error(), text) {
			return fmt.Errorf("%s: got %v, want it to say %q", caller(), err, text)
		}
	}
	return nil
}

// same returns an error unless got and want print alike.
func same(got, want any) error {
	if fmt.Sprint(got) != fmt.Sprint(want) {
		return fmt.Errorf("%s: got %v, want %v", caller(), got, want)
	}
	return nil
}

// caller returns the line that called the calling function.
func caller() string {
	_, file, n, _ := runtime.Caller(2)
	return fmt.Sprintf("%s:%d", filepath.Base(file), n)
}

func wait(r *mpi.Request) error {
	_, err := r.Wait()
	return err
}

func errOf[T any](_ T, err error) error { return err }
