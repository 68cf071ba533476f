package mpi_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// onTwoRanks runs fn without strict mode, on the fastest transport between processes.
func onTwoRanks(t *testing.T, fn func(c *mpi.Comm, peer int) error) {
	t.Helper()
	inprocess.Config{Transports: "shm,tcp"}.Test(t, 2, func(c *mpi.Comm) error { return fn(c, 1-c.Rank()) })
}

func TestBlockingCallsDoNotAllocate(t *testing.T) {
	info, _ := debug.ReadBuildInfo()
	if slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) || runtime.GOOS != "linux" {
		t.Skip("the race detector empties pools, and sockets allocate")
	}
	const runs = 200
	onTwoRanks(t, func(c *mpi.Comm, peer int) error {
		out, in := make([]float64, 1<<14), make([]float64, 1<<14)
		var failure error
		check := func(_ mpi.Status, err error) { failure = errors.Join(failure, err) }
		calls := func() {
			var x, y [2]int
			for _, n := range []int{1, 512, len(out)} {
				check(c.Sendrecv(out[:n], peer, 0, in[:n], peer, 0))
				if c.Rank() == 0 {
					check(mpi.Status{}, errors.Join(c.Send(out[:n], peer, 0), c.Ssend(&x, peer, 0), c.Send(n, peer, 0)))
				} else {
					check(c.Recv(in[:n], peer, 0))
					check(c.Recv(&y, mpi.AnySource, mpi.AnyTag))
					check(c.Recv(&y[0], peer, 0))
				}
				check(mpi.Status{}, errors.Join(c.Barrier(), c.Allreduce(out[:n], in[:n], mpi.Sum), c.Bcast(&x, 0)))
			}
		}
		if c.Rank() == 1 {
			for range runs + 1 {
				calls()
			}
		} else if n := testing.AllocsPerRun(runs, calls); n > 0 {
			t.Errorf("the two ranks allocate %v times a round", n)
		}
		return failure
	})
}

// A short message that is already there takes the shortcut, which must refuse what the long way does.
func TestWaitingMessagesAreChecked(t *testing.T) {
	onTwoRanks(t, func(c *mpi.Comm, peer int) error {
		for range 3 {
			if err := c.Send([]int32{1, 2}, peer, 0); err != nil {
				return err
			}
		}
		busy, freed := make([]int32, 4), mpi.Alloc[int32](2)
		mpi.Free(freed)
		pending := c.Irecv(busy[:2], peer, 1)
		ended, cancel := context.WithCancel(t.Context())
		cancel()
		if err := c.Barrier(); err != nil {
			return err
		}
		errorOf := func(_ mpi.Status, err error) error { return err }
		for i, test := range []struct{ got, want error }{
			{errorOf(c.Recv(busy[1:], peer, 0)), mpi.ErrBuffer},
			{c.Send(busy, peer, 2), mpi.ErrBuffer},
			{errorOf(c.Recv(freed, peer, 0)), mpi.ErrBuffer},
			{c.Send(freed, peer, 2), mpi.ErrBuffer},
			{errorOf(c.Sendrecv(busy[2:], peer, 2, busy[2:], peer, 0)), mpi.ErrBuffer},
			{errorOf(c.WithContext(ended).Recv(busy[2:], peer, 0)), context.Canceled},
			{errorOf(c.Recv(make([]uint32, 2), peer, 0)), mpi.ErrType},
			{errorOf(c.Recv(busy[3:], peer, 0)), mpi.ErrTruncated},
			{errorOf(c.Recv(busy[2:], peer, 0)), nil},
		} {
			if !errors.Is(test.got, test.want) {
				t.Errorf("call %d gave %v, want %v", i, test.got, test.want)
			}
		}
		if err := c.Send([]int32{8, 9}, peer, 1); err != nil {
			return err
		}
		if _, err := pending.Wait(); err != nil || !slices.Equal(busy, []int32{8, 9, 1, 2}) {
			return fmt.Errorf("received %v and %v", busy, err)
		}
		return nil
	})
}

func TestMprobeBetweenGoroutines(t *testing.T) {
	const workers, each = 4, 50
	onTwoRanks(t, func(c *mpi.Comm, peer int) error {
		var all sync.WaitGroup
		for range workers {
			all.Go(func() {
				for range each {
					m, status, err := c.Mprobe(mpi.AnySource, mpi.AnyTag)
					if _, err := m.Recv(0); !errors.Is(err, mpi.ErrBuffer) {
						t.Errorf("a receive into a number gave %v", err)
					}
					got, recvErr := m.Recv(make([]int, status.Count))
					if _, again := m.Recv(new([]int)); err != nil || recvErr != nil || got != status || !errors.Is(again, mpi.ErrArgument) {
						t.Errorf("probed %v (%v), received %v (%v), and then %v", status, err, got, recvErr, again)
					}
				}
			})
		}
		defer all.Wait()
		for i := range workers * each {
			if err := c.Send(make([]int, i*20), peer, i); err != nil {
				return err
			}
		}
		return nil
	})
}

func TestThenRunsOnceAndItsErrorNamesTheCall(t *testing.T) {
	c, errDecode := alone(t), errors.New("can't decode")
	var got, runs int
	recv := c.Irecv(&got, 0, 0).Then(func(status mpi.Status, err error) error {
		if runs++; err != nil || status.Count != 1 || got != 7 {
			t.Errorf("the step saw %v, %v and %d", status, err, got)
		}
		return errDecode
	})
	for _, err := range []error{mpi.WaitAll(recv, c.Isend(7, 0, 0)), mpi.WaitAll(recv, recv)} {
		if !errors.Is(err, errDecode) || !strings.HasPrefix(err.Error(), "rank 0: Irecv at message_test.go:") || runs != 1 {
			t.Errorf("after %d runs the error is %v", runs, err)
		}
	}
}

func TestTwoReceivesIntoOneResizableVariable(t *testing.T) {
	c := alone(t)
	for _, buf := range []any{new([]byte), new(string)} {
		first := c.Irecv(buf, 0, 0)
		if _, err := c.Irecv(buf, 0, 1).Wait(); !errors.Is(err, mpi.ErrBuffer) {
			t.Errorf("a second receive into the same %T gave %v", buf, err)
		}
		if err := mpi.WaitAll(first, c.Isend("text", 0, 0)); err != nil {
			t.Error(err)
		}
	}
}
