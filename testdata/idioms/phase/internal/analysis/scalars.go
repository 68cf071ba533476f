package analysis

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"phase/internal/grid"
	"phase/internal/model"
)

func init() {
	Register("energy", func(g *grid.Grid) (Plugin, error) { return &energy{g: g}, nil })
	Register("tip", func(g *grid.Grid) (Plugin, error) { return &tip{g: g}, nil })
	Register("histogram", newHistogram)
}

// energy reports the mean solid fraction and enthalpy. The sums travel while
// the solver goes on, and are printed one observation late.
type energy struct {
	g            *grid.Grid
	local, total [2]float64
	step         int
	pending      *mpi.Request
}

func (e *energy) Observe(s *model.State) error {
	if err := e.flush(); err != nil {
		return err
	}
	e.local = [2]float64{}
	e.g.Each(func(at, _, _, _ int) {
		e.local[0] += s.Phi[at]
		e.local[1] += s.T[at] - s.Phys.Latent*s.Phi[at]
	})
	e.step = s.Step
	e.pending = e.g.Cart.Ireduce(e.local[:], e.total[:], mpi.Sum, 0)
	return nil
}

func (e *energy) flush() error {
	if e.pending == nil {
		return nil
	}
	if _, err := e.pending.Wait(); err != nil {
		return err
	}
	e.pending = nil
	if e.g.Root() {
		n := float64(e.g.Global[0] * e.g.Global[1] * e.g.Global[2])
		fmt.Printf("%5d energy: solid %.4f enthalpy %.4f\n", e.step, e.total[0]/n, e.total[1]/n)
	}
	return nil
}

func (e *energy) Close() error { return e.flush() }

const tagTip = 200

// tip reports the position and temperature of the leading point.
type tip struct {
	g *grid.Grid
}

func (t *tip) Observe(s *model.State) error {
	c := t.g.Cart
	layer, cell := s.LocalTip()
	var lead mpi.Loc[int]
	if err := c.Allreduce(mpi.Loc[int]{Value: layer, Rank: c.Rank()}, &lead, mpi.MaxLoc); err != nil {
		return err
	}
	if lead.Value < 0 {
		return nil
	}
	var temp float64
	if c.Rank() == lead.Rank {
		temp = s.T[cell]
	}
	if lead.Rank != 0 {
		var err error
		switch c.Rank() {
		case lead.Rank:
			err = c.Send(temp, 0, tagTip)
		case 0:
			_, err = c.Recv(&temp, lead.Rank, tagTip)
		}
		if err != nil {
			return err
		}
	}
	if t.g.Root() {
		fmt.Printf("%5d tip: z %d temperature %.4f\n", s.Step, lead.Value+s.Offset, temp)
	}
	return nil
}

func (t *tip) Close() error { return nil }

const bins = 8

type tally struct {
	step   int
	counts [bins]int64
}

// histogram counts the values of the phase field in the interface. A goroutine
// sums and prints them, off the solver's path.
type histogram struct {
	g    *grid.Grid
	work chan tally
	done chan error
}

func newHistogram(g *grid.Grid) (Plugin, error) {
	c, err := g.Cart.Dup()
	if err != nil {
		return nil, err
	}
	h := &histogram{g: g, work: make(chan tally, 4), done: make(chan error, 1)}
	go func() {
		var err error
		for t := range h.work {
			if err != nil {
				continue
			}
			var sum [bins]int64
			if err = c.Reduce(&t.counts, &sum, mpi.Sum, 0); err == nil && c.Rank() == 0 {
				fmt.Printf("%5d histogram: %v\n", t.step, sum)
			}
		}
		h.done <- err
	}()
	return h, nil
}

func (h *histogram) Observe(s *model.State) error {
	t := tally{step: s.Step}
	h.g.Each(func(at, _, _, _ int) {
		if p := s.Phi[at]; p > 0.1 && p < 0.9 {
			t.counts[min(int((p-0.1)/0.8*bins), bins-1)]++
		}
	})
	h.work <- t
	return nil
}

func (h *histogram) Close() error {
	close(h.work)
	return <-h.done
}
