package mpi_test

import (
	"fmt"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// alone returns the world of a job of one rank.
func alone(t testing.TB) *mpi.Comm {
	env, err := mpi.Init()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := env.Finalize(); err != nil {
			t.Error(err)
		}
	})
	return env.World()
}

var pendingCounts = []int{26, 1000, 100_000}

// BenchmarkPendingRequests times a receive and its send, with many posted and the newest matched first.
func BenchmarkPendingRequests(b *testing.B) {
	for _, pending := range pendingCounts {
		b.Run(fmt.Sprint(pending), func(b *testing.B) {
			c := alone(b)
			out, in, requests := make([]int64, pending), make([]int64, pending), make([]*mpi.Request, 0, 2*pending)
			b.ReportAllocs()
			for b.Loop() {
				requests = requests[:0]
				for tag := range pending {
					requests = append(requests, c.Irecv(&in[tag], 0, tag))
				}
				for tag := pending - 1; tag >= 0; tag-- {
					requests = append(requests, c.Isend(&out[tag], 0, tag))
				}
				if err := mpi.WaitAll(requests...); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*pending), "ns/message")
		})
	}
}

// BenchmarkPendingMessages times a send and its receive, with many waiting and the newest received first.
func BenchmarkPendingMessages(b *testing.B) {
	for _, pending := range pendingCounts {
		b.Run(fmt.Sprint(pending), func(b *testing.B) {
			c := alone(b)
			var value int64
			for b.Loop() {
				for tag := range pending {
					if err := c.Send(&value, 0, tag); err != nil {
						b.Fatal(err)
					}
				}
				for tag := pending - 1; tag >= 0; tag-- {
					if _, err := c.Recv(&value, mpi.AnySource, tag); err != nil {
						b.Fatal(err)
					}
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*pending), "ns/message")
		})
	}
}
