//go:build unix

package blackbox_test

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// countWhileComputing has the others count at rank 0, which makes no call until they have.
func countWhileComputing(c *mpi.Comm) error {
	const laps = 20
	w, err := mpi.NewWindow[int64](c, 2)
	if err != nil {
		return err
	}
	if w.Shared(0) == nil && runtime.GOOS == "linux" {
		return fmt.Errorf("rank 0's part is not mapped")
	}
	for want := int64(laps * (c.Size() - 1)); c.Rank() == 0 && atomic.LoadInt64(&w.Local()[1]) != want; {
	}
	for i, n := 0, []int64{0}; c.Rank() != 0 && i < laps && err == nil; i++ {
		err = cmp.Or(w.Lock(0), w.Get(n, 0, 0), w.Flush(0))
		err = cmp.Or(err, w.Put([]int64{n[0] + 1}, 0, 0), w.Accumulate([]int64{1}, mpi.Sum, 0, 1), w.Unlock(0))
	}
	if err = cmp.Or(err, c.Barrier()); c.Rank() == 0 && w.Local()[0] != w.Local()[1] {
		return fmt.Errorf("the counters differ: %v", w.Local())
	}
	return cmp.Or(err, w.Free())
}

func dieHoldingALock(c *mpi.Comm) error {
	w, err := mpi.NewWindow[int](c, 1)
	if err == nil && c.Rank() == 1 {
		err = cmp.Or(w.Lock(0), c.Barrier(), syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	return cmp.Or(err, c.Barrier(), w.Lock(0))
}

func TestWindowsBetweenProcesses(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		startProgram(t, 3, "window", transport).expect(0)
		startProgram(t, 3, "holder", transport).expect(128+9, "rank 1 was killed")
	})
}
