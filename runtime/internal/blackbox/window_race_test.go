package blackbox_test

import (
	"cmp"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/inprocess"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// A handover passes order from rank 0 to rank 1, on all three ranks. flag has one element.
type handover func(t *testing.T, c *mpi.Comm, flag *mpi.Window[int])

func hop(t *testing.T, c *mpi.Comm, from, to int) {
	if c.Rank() == from {
		ok(t, c.Send(0, to, 0))
	} else if c.Rank() == to {
		ok(t, errOf(c.Recv(new(int), from, 0)))
	}
}

var handovers = map[string]handover{
	"message": func(t *testing.T, c *mpi.Comm, _ *mpi.Window[int]) { hop(t, c, 0, 1) },
	"relay":   func(t *testing.T, c *mpi.Comm, _ *mpi.Window[int]) { hop(t, c, 0, 2); hop(t, c, 2, 1) },
	"barrier": func(t *testing.T, c *mpi.Comm, _ *mpi.Window[int]) { ok(t, c.Barrier()) },
	"request": func(t *testing.T, c *mpi.Comm, _ *mpi.Window[int]) { ok(t, errOf(c.Ibcast(new(int), 0).Wait())) },
	"ssend": func(t *testing.T, c *mpi.Comm, _ *mpi.Window[int]) {
		if c.Rank() == 0 {
			ok(t, errOf(c.Recv(new(int), 1, 0)))
		} else if c.Rank() == 1 {
			ok(t, c.Ssend(0, 0, 0))
		}
	},
	"atomic": func(t *testing.T, c *mpi.Comm, flag *mpi.Window[int]) {
		if c.Rank() == 0 {
			ok(t, errOf(flag.FetchAndOp(1, mpi.Replace, 0, 0)))
		}
		for seen, err := 0, error(nil); c.Rank() == 1 && seen == 0; ok(t, err) {
			seen, err = flag.FetchAndOp(0, mpi.NoOp, 0, 0)
		}
	},
}

// Rank 0 puts to rank 1, which gets the element after a handover. Rank 2 has no window.
func TestOnlyCompleteAccessesAreHandedOver(t *testing.T) {
	eachConfig(t, func(t *testing.T, config inprocess.Config) {
		config.Strict = true
		for name, pass := range handovers {
			for _, flushed := range []bool{true, false} {
				out := config.Run(3, func(c *mpi.Comm) error {
					pair, err := c.Split(c.Rank()/2, 0)
					if ok(t, err); c.Rank() == 2 {
						pass(t, c, nil)
						return c.Barrier()
					}
					w, flag := window[int](t, pair, 9), window[int](t, pair, 1)
					ok(t, cmp.Or(w.LockAll(), flag.LockAll()))
					if c.Rank() == 0 {
						if ok(t, w.Put(make([]int, 4), 1, 2)); flushed { // @put
							ok(t, w.Flush(1))
						}
					}
					if pass(t, c, flag); c.Rank() == 1 {
						err = w.Get(make([]int, 4), 1, 5) // @get
					}
					return cmp.Or(c.Barrier(), w.UnlockAll(), flag.UnlockAll(), err)
				})
				if flushed {
					equal(t, out.Cause, nil, name)
					continue
				}
				is(t, out.Cause, mpi.ErrRace, name)
				matches(t, out.String(), "Window.Put at "+testkit.Line("put")+" on rank 0 and Window.Get at "+
					testkit.Line("get")+" on rank 1 both use element 5 of target 1")
			}
		}
	})
}

func TestExchangeOrdersAccesses(t *testing.T) {
	inprocess.Config{Strict: true}.Test(t, 2, func(c *mpi.Comm) error {
		w, other := window[int](t, c, 1), 1-c.Rank()
		x := plan(t, c, mpi.SendTo(new(int), other, 0), mpi.RecvFrom(new(int), other, 0))
		ok(t, w.LockAll())
		for turn := range 6 {
			if turn%2 == c.Rank() {
				ok(t, cmp.Or(w.Put([]int{turn}, 0, 0), w.Flush(0)))
			}
			ok(t, x.Run())
		}
		return w.UnlockAll()
	})
}

func TestStrictModeFindsMisuse(t *testing.T) {
	for name, c := range map[string]struct {
		want error
		fn   func(w *mpi.Window[int], rank int, buf []int) error
	}{
		"a store against a put": {mpi.ErrRace, func(w *mpi.Window[int], rank int, buf []int) error {
			if rank == 0 {
				return w.Put(buf, 1, 0)
			}
			w.Local()[0] = 5
			return nil
		}},
		"a buffer against a put": {mpi.ErrRace, func(w *mpi.Window[int], rank int, _ []int) error {
			return w.Put(w.Local()[rank:][:1], 1-rank, 1)
		}},
		"an atomic against a get": {mpi.ErrRace, func(w *mpi.Window[int], rank int, buf []int) error {
			if rank == 0 {
				return w.Get(buf, 1, 0)
			}
			return errOf(w.FetchAndOp(1, mpi.Sum, 1, 0))
		}},
		"two puts of one rank": {mpi.ErrRace, func(w *mpi.Window[int], rank int, buf []int) error {
			return cmp.Or(w.Put(buf, rank, 0), w.Put(buf, rank, 0))
		}},
		"a source that changes": {mpi.ErrBuffer, func(w *mpi.Window[int], rank int, buf []int) error {
			defer clear(buf)
			return w.Put(buf, rank, 0)
		}},
		"a destination that changes": {mpi.ErrBuffer, func(w *mpi.Window[int], rank int, buf []int) error {
			defer clear(buf)
			return w.Get(buf, rank, 0)
		}},
		"a destination that is sent": {mpi.ErrBuffer, func(w *mpi.Window[int], rank int, buf []int) error {
			return cmp.Or(w.Get(buf, rank, 0), w.Put(buf, rank, 1))
		}},
	} {
		out := inprocess.Config{Strict: true}.Run(2, func(world *mpi.Comm) error {
			w := window[int](t, world, 2)
			if err := w.Fence(); err != nil {
				return err
			}
			return cmp.Or(c.fn(w, world.Rank(), []int{1}), w.Fence(), w.Free())
		})
		is(t, out.Cause, c.want, name)
	}
}

func TestStoresThroughSharedAreNoRace(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		w, other, got := window[int](t, c, 1), 1-c.Rank(), []int{0}
		ok(t, w.Fence())
		w.Shared(other)[0] = 7 + other
		ok(t, w.Get(got, other, 0))
		ok(t, w.Fence())
		equal(t, []int{got[0], w.Local()[0]}, []int{7 + other, 7 + c.Rank()}, "the stored values")
	})
}
