//go:build linux

package mpi_test

import (
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// BenchmarkOverhead has one goroutine play both ranks of a job on shared memory, so that it
// times the runtime's own work, with no waiting and no traffic between cores. Times are for both.
func BenchmarkOverhead(b *testing.B) {
	var ranks [2]*mpi.Comm
	var envs [2]*comm.Env
	both := func(f func(rank int) error) {
		var all sync.WaitGroup
		for rank := range ranks {
			all.Go(func() {
				if err := f(rank); err != nil {
					b.Error(err)
				}
			})
		}
		all.Wait()
	}
	jobs := launch.InProcess(len(ranks))
	both(func(rank int) (err error) {
		envs[rank], err = comm.Init(func(c *setup.Config) { c.Job, c.Transports = jobs[rank], "shm" })
		ranks[rank] = (*mpi.Comm)(envs[rank].World())
		return err
	})
	defer both(func(rank int) error { return envs[rank].Finalize() })
	var out, in [2][26][]float64
	for rank := range ranks {
		for i := range out[rank] {
			out[rank][i], in[rank][i] = make([]float64, 1), make([]float64, 1)
		}
	}
	check := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	requests := func(n int) func() {
		var pending [2][]*mpi.Request
		return func() {
			for rank, c := range ranks {
				pending[rank] = pending[rank][:0]
				for tag := range n {
					pending[rank] = append(pending[rank], c.Irecv(in[rank][tag], 1-rank, tag))
				}
				for tag := range n {
					pending[rank] = append(pending[rank], c.Isend(out[rank][tag], 1-rank, tag))
				}
			}
			check(mpi.WaitAll(pending[0]...))
			check(mpi.WaitAll(pending[1]...))
		}
	}
	for _, test := range []struct {
		name string
		run  func()
	}{
		{"blocking", func() {
			check(ranks[0].Send(out[0][0], 1, 0))
			_, err := ranks[1].Recv(in[1][0], 0, 0)
			check(err)
		}},
		{"requests=2", requests(1)},
		{"requests=52", requests(26)},
	} {
		b.Run(test.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				test.run()
			}
		})
	}
	b.Run("allreduce alone", func(b *testing.B) {
		self, err := ranks[0].Self()
		check(err)
		for b.Loop() {
			check(self.Allreduce(out[0][0], in[0][0], mpi.Sum))
		}
	})
}
