package grid

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagFoldDown = 20 + iota
	tagFoldUp
)

// band gives, along one axis of n cells, where the cells sent towards dir
// start, where the guards on that side start, and how many there are.
func band(dir, n int) (own, guard, size int) {
	switch dir {
	case -1:
		return Guard, 0, Guard
	case 1:
		return n, n + Guard, Guard
	}
	return Guard, Guard, n
}

func dirTag(dx, dy int) int { return 3*(dx+1) + dy + 1 }

// PlanGuards plans the filling of v's guards from all eight neighbours. It is collective.
func (p *Patch) PlanGuards(v Vector) (*mpi.Exchange, error) {
	me := p.Cart.Coords()
	var plan []mpi.Transfer
	for dx := -1; dx <= 1; dx++ {
		for dy := -1; dy <= 1; dy++ {
			if dx == 0 && dy == 0 {
				continue
			}
			peer, err := p.Cart.RankAt(me[X]+dx, me[Y]+dy)
			if err != nil {
				return nil, err
			}
			ox, gx, nx := band(dx, p.N[X])
			oy, gy, ny := band(dy, p.N[Y])
			for _, a := range v {
				own := mpi.Block(a, p.Shape(), []int{ox, oy}, []int{nx, ny})
				guard := mpi.Block(a, p.Shape(), []int{gx, gy}, []int{nx, ny})
				plan = append(plan,
					mpi.SendTo(own, peer, dirTag(dx, dy)),
					mpi.RecvFrom(guard, peer, dirTag(-dx, -dy)))
			}
		}
	}
	return mpi.NewExchange(p.Cart.Comm, plan...)
}

// slab is Guard layers from a place on an axis, across the whole array.
func (p *Patch) slab(axis, from int) (start, size []int) {
	start, size = []int{0, 0}, p.Shape()
	start[axis], size[axis] = from, Guard
	return start, size
}

// Fold adds what was deposited in a's guards to the cells that own it.
// Corners get home in two hops.
func (p *Patch) Fold(a []float64) error {
	for axis := range 2 {
		n := p.N[axis]
		if err := p.pass(a, axis, 0, n, p.Lower[axis], p.Upper[axis], tagFoldDown); err != nil {
			return fmt.Errorf("fold down: %w", err)
		}
		if err := p.pass(a, axis, n+Guard, Guard, p.Upper[axis], p.Lower[axis], tagFoldUp); err != nil {
			return fmt.Errorf("fold up: %w", err)
		}
	}
	return nil
}

func (p *Patch) pass(a []float64, axis, from, onto, dest, source, tag int) error {
	start, size := p.slab(axis, from)
	out := mpi.Block(a, p.Shape(), start, size)
	in := make([]float64, size[X]*size[Y])
	if _, err := p.Cart.Sendrecv(out, dest, tag, in, source, tag); err != nil {
		return err
	}
	start, _ = p.slab(axis, onto)
	for k, v := range in {
		a[(start[X]+k/size[Y])*p.Stride()+start[Y]+k%size[Y]] += v
	}
	return nil
}
