package mpi

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/internal/grid"
	"github.com/mpivet/mpivet/runtime/internal/comm"
)

// A Cart is a communicator whose ranks form a grid. They count in row-major order:
// the last coordinate changes fastest.
//
// The Cart that comes with an error is empty rather than nil, so that the methods that it
// inherits fail as those of a nil communicator do, and a deferred Free is harmless.
type Cart struct {
	*Comm
	dims     []int
	periodic []bool
}

// Cart returns a duplicate of c whose ranks form a grid. It is collective, and all ranks must pass
// the same arguments. The product of dims, which [Dims] can choose, must be c's size. periodic
// says which dimensions wrap round; nil stands for none.
func (c *Comm) Cart(dims []int, periodic []bool) (*Cart, error) {
	if periodic == nil {
		periodic = make([]bool, len(dims))
	}
	call := c.enter("Cart")
	if err := c.checkGrid(dims, periodic); err != nil {
		return new(Cart), call.Exit(err)
	}
	made, err := call.Dup(fmt.Sprintf("%v, %v", dims, periodic))
	if err := call.Exit(err); err != nil {
		return new(Cart), err
	}
	return &Cart{(*Comm)(made), slices.Clone(dims), slices.Clone(periodic)}, nil
}

func (c *Cart) isEmpty() bool { return c == nil || c.internal().IsNil() }

// mustExist is for the methods that have no error to return.
func (c *Cart) mustExist(method string) {
	if c.isEmpty() {
		panic("mpi: " + method + " of a nil or empty *Cart; Cart and Sub return an empty one with an error")
	}
}

// usable returns the error of a method of a nil or empty grid.
func (c *Cart) usable(method string) error {
	if c.isEmpty() {
		return (*comm.Comm)(nil).Refuse(method, fmt.Errorf("%w: the *Cart is nil or empty; Cart and Sub return an empty one with an error", ErrArgument))
	}
	return nil
}

func (c *Comm) checkGrid(dims []int, periodic []bool) error {
	if err := c.internal().Usable(); err != nil {
		return err
	}
	if len(periodic) != len(dims) {
		return fmt.Errorf("%w: periodic has %d entries for %d dimensions", ErrArgument, len(periodic), len(dims))
	}
	if !grid.Fits(c.Size(), dims) {
		return fmt.Errorf("%w: a grid of %v does not have %d ranks; Dims chooses one that does", ErrArgument, dims, c.Size())
	}
	return nil
}

// Dims returns the number of ranks along each dimension.
func (c *Cart) Dims() []int {
	c.mustExist("Dims")
	return slices.Clone(c.dims)
}

// Periodic returns whether each dimension wraps round.
func (c *Cart) Periodic() []bool {
	c.mustExist("Periodic")
	return slices.Clone(c.periodic)
}

// Coords returns this rank's coordinates.
func (c *Cart) Coords() []int {
	c.mustExist("Coords")
	return grid.Coords(c.dims, c.Rank())
}

// CoordsOf returns a rank's coordinates.
func (c *Cart) CoordsOf(rank int) ([]int, error) {
	if err := c.usable("CoordsOf"); err != nil {
		return nil, err
	}
	if rank < 0 || rank >= c.Size() {
		return nil, c.internal().Refuse("CoordsOf", fmt.Errorf("%w: %d is not one of the ranks 0 to %d", ErrArgument, rank, c.Size()-1))
	}
	return grid.Coords(c.dims, rank), nil
}

// RankAt returns the rank at the given coordinates. Beyond an edge they wrap round in a periodic
// dimension, and give [ProcNull] in any other.
func (c *Cart) RankAt(coords ...int) (int, error) {
	if err := c.usable("RankAt"); err != nil {
		return ProcNull, err
	}
	if len(coords) != len(c.dims) {
		return ProcNull, c.internal().Refuse("RankAt", fmt.Errorf("%w: %d coordinates for %d dimensions", ErrArgument, len(coords), len(c.dims)))
	}
	return c.rankAt(coords), nil
}

func (c *Cart) rankAt(coords []int) int { return grid.RankAt(c.dims, c.periodic, coords, ProcNull) }

// Shift returns the ranks for a [Comm.Sendrecv] that moves data by some places along a dimension.
// Beyond an edge that does not wrap round they are [ProcNull].
func (c *Cart) Shift(dim, by int) (source, dest int, err error) {
	if err := c.usable("Shift"); err != nil {
		return ProcNull, ProcNull, err
	}
	if dim < 0 || dim >= len(c.dims) {
		return ProcNull, ProcNull, c.internal().Refuse("Shift", fmt.Errorf("%w: a grid of %v has no dimension %d", ErrArgument, c.dims, dim))
	}
	if c.periodic[dim] {
		by %= c.dims[dim] // so that the sums below can't overflow
	}
	from, to := c.Coords(), c.Coords()
	from[dim] -= by
	to[dim] += by
	return c.rankAt(from), c.rankAt(to), nil
}

// Sub splits the grid into those that have only the dimensions to keep, and returns this rank's.
// It is collective. In two dimensions, Sub(false, true) gives each rank its row.
func (c *Cart) Sub(keep ...bool) (*Cart, error) {
	if err := c.usable("Sub"); err != nil {
		return new(Cart), err
	}
	if len(keep) != len(c.dims) {
		return new(Cart), c.internal().Refuse("Sub", fmt.Errorf("%w: keep has %d entries for %d dimensions", ErrArgument, len(keep), len(c.dims)))
	}
	sub, corner := new(Cart), c.Coords()
	for i, kept := range keep {
		if kept {
			sub.dims, sub.periodic, corner[i] = append(sub.dims, c.dims[i]), append(sub.periodic, c.periodic[i]), 0
		}
	}
	call := c.enter("Sub")
	made, err := call.Split(fmt.Sprint(keep), c.rankAt(corner), 0)
	if err := call.Exit(err); err != nil {
		return new(Cart), err
	}
	sub.Comm = (*Comm)(made)
	return sub, nil
}
