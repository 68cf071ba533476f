//go:build !race

package blackbox_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/mpi"
)

func heapInUse() int {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// TestFloodIsHeldBack receives the last message first, which needs all the others to be set aside.
func TestFloodIsHeldBack(t *testing.T) {
	const size, count = 8 << 10, 16 << 10 // the longest that shm sends at once, so that the requests weigh little
	data := pattern(size, 0)
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		before := heapInUse()
		config.Test(t, 2, func(c *mpi.Comm) error {
			if c.Rank() == 0 {
				var sends []*mpi.Request
				for range count {
					sends = append(sends, c.Isend(data, 1, 0))
				}
				return errors.Join(c.Send(0, 1, 1), mpi.WaitAll(sends...))
			}
			ok(t, errOf(c.Recv(new(int), 0, 1)))
			if held := heapInUse() - before; held > size*count/2 {
				t.Errorf("%d MiB are held for %d MiB of unreceived messages", held>>20, size*count>>20)
			}
			buf := make([]byte, size)
			for range count {
				ok(t, errOf(c.Recv(buf, 0, 0)))
			}
			equal(t, buf, data, "the last message")
			return nil
		})
	})
}
