package mpi_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// drain completes n receives by WaitAny, with their messages coming in a random order, burst at a
// time. edit may change the list after each. With a scan for each call, a long list takes minutes.
func drain(c *mpi.Comm, n, burst int, edit func(reqs []*mpi.Request, i int) []*mpi.Request) error {
	got, reqs := make([]int, n), make([]*mpi.Request, n)
	for i := range reqs {
		reqs[i] = c.Irecv(&got[i], 0, i)
	}
	for tags := range slices.Chunk(rand.New(rand.NewPCG(1, 2)).Perm(n), burst) {
		for _, tag := range tags {
			if err := c.Send(tag+1, 0, tag); err != nil {
				return err
			}
		}
		for range tags {
			i, status, err := mpi.WaitAny(reqs...)
			if again, _ := reqs[i].Wait(); err != nil || again != status || got[status.Tag] != status.Tag+1 {
				return fmt.Errorf("request %d gave %v, %v", i, status, err)
			}
			got[status.Tag], reqs = 0, edit(reqs, i)
		}
	}
	if i, _, _ := mpi.WaitAny(reqs...); i != mpi.Undefined {
		return fmt.Errorf("request %d is left", i)
	}
	return nil
}

func keep(reqs []*mpi.Request, _ int) []*mpi.Request { return reqs }

func TestWaitAnyOnLongLists(t *testing.T) {
	inprocess.Config{}.Test(t, 1, func(c *mpi.Comm) error {
		for _, edit := range []func([]*mpi.Request, int) []*mpi.Request{
			keep,
			func(reqs []*mpi.Request, i int) []*mpi.Request { reqs[i] = nil; return reqs },
			func(reqs []*mpi.Request, i int) []*mpi.Request { return slices.Delete(reqs, i, i+1) },
			func(reqs []*mpi.Request, i int) []*mpi.Request { reqs[i] = reqs[0]; return reqs[1:] },
		} {
			for _, burst := range []int{1, 7, 500} {
				if err := drain(c, 500, burst, edit); err != nil {
					return err
				}
			}
		}
		return drain(c, 100_000, 3, keep)
	})
}

func TestAHundredThousandMessagesCanWait(t *testing.T) {
	inprocess.Config{}.Test(t, 1, func(c *mpi.Comm) (err error) {
		// The first round leaves some of the budget freed and not yet returned.
		for _, n := range []int{6000, 100_000} {
			for tag := 0; tag < n && err == nil; tag++ {
				err = c.Send(tag, 0, tag)
			}
			for tag := n - 1; tag >= 0 && err == nil; tag-- {
				_, err = c.Recv(new(int), mpi.AnySource, tag)
			}
		}
		return err
	})
}

func BenchmarkWaitAny(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		for _, burst := range []int{1, n} {
			b.Run(fmt.Sprintf("pending=%d/burst=%d", n, burst), func(b *testing.B) {
				inprocess.Config{}.Test(b, 1, func(c *mpi.Comm) (err error) {
					for i := 0; i < b.N && err == nil; i++ {
						err = drain(c, n, burst, keep)
					}
					return err
				})
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/request")
			})
		}
	}
}
