package blackbox_test

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// A matrix, like gonum's, refuses to be unmarshaled into unless it is empty.
type matrix struct{ cells []byte }

func (m *matrix) MarshalBinary() ([]byte, error) { return m.cells, nil }

func (m *matrix) UnmarshalBinary(data []byte) error {
	if m.cells != nil {
		panic("unmarshal into non-empty matrix")
	}
	m.cells = append(m.cells, data...)
	return nil
}

func TestReceiveIntoAMarshalerThatIsInUse(t *testing.T) {
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		m := &matrix{pattern(3+c.Rank(), c.Rank())}
		ok(t, c.Bcast(m, 0))
		equal(t, m.cells, pattern(3, 0), "the broadcast")
		return errOf(transfer(c, m, m))
	})
}

func TestEmptyMessageSuitsAnyBuffer(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		numbers, x, m := []int{1}, 2, matrix{[]byte{3}}
		for _, recv := range []any{numbers, &numbers, &x, &m} {
			status, err := transfer(c, []float32{}, recv)
			ok(t, err)
			equal(t, status.Count, 0, "the count")
		}
		equal(t, []any{len(numbers), x, m.cells}, []any{1 - c.Rank(), 2, []byte{3}}, "the buffers")
	})
}

func TestMessageOutlivesItsCommunicator(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, world *mpi.Comm) {
		c, err := world.Dup()
		if ok(t, err); c.Rank() == 0 {
			ok(t, c.Send(42, 1, 0))
			return
		}
		m, _, err := c.Mprobe(0, 0)
		ok(t, err)
		ok(t, c.Free())
		var x int
		ok(t, errOf(m.Recv(&x)))
		equal(t, x, 42, "the message")
	})
}

func TestSelfAndSplitHost(t *testing.T) {
	mpitest.Run(t, 3, func(c *mpi.Comm) error {
		if c.Rank() == 1 {
			self, err := c.Self()
			ok(t, err)
			var got int
			ok(t, errOf(self.Sendrecv(5, 0, 0, &got, 0, 0)))
			equal(t, []int{self.Rank(), self.Size(), got}, []int{0, 1, 5}, "Self")
			ok(t, self.Barrier())
		}
		host, err := c.SplitHost()
		equal(t, []int{host.Rank(), host.Size()}, []int{c.Rank(), 3}, "SplitHost")
		return err
	})
}

func TestIssendWaitsForItsReceive(t *testing.T) {
	everywhere(t, 2, func(t *testing.T, c *mpi.Comm) {
		r := c.Issend(1, 1-c.Rank(), 0)
		ok(t, c.Barrier())
		_, done, _ := r.Test()
		equal(t, done, false, "done before the receive")
		ok(t, c.Barrier())
		ok(t, errOf(c.Recv(new(int), 1-c.Rank(), 0)))
		ok(t, errOf(r.Wait()))
	})
}

func TestNilCart(t *testing.T) {
	var g *mpi.Cart
	for name, call := range map[string]func(){"Coords": func() { g.Coords() }, "Dims": func() { g.Dims() }, "Periodic": func() { g.Periodic() }} {
		matches(t, testkit.PanicOf(call), name+` of a nil or empty \*Cart`)
	}
	_, _, shift := g.Shift(0, 1)
	for _, err := range []error{errOf(g.CoordsOf(0)), errOf(g.RankAt()), errOf(g.Sub()), shift} {
		is(t, err, mpi.ErrArgument, "a method of a nil grid")
	}
}

func TestFailedCart(t *testing.T) {
	mpitest.Run(t, 2, func(c *mpi.Comm) error {
		g, err := c.Cart([]int{3}, nil)
		is(t, err, mpi.ErrArgument, "a grid that is too large")
		row, err := g.Sub(true)
		is(t, err, mpi.ErrArgument, "a part of that grid")
		for _, g := range []*mpi.Cart{g, row} {
			for _, err := range []error{g.Barrier(), g.Send(1, 0, 0), errOf(g.Irecv(new(int), 0, 0).Wait()), errOf(g.Dup())} {
				is(t, err, mpi.ErrArgument, "an inherited method")
			}
			matches(t, testkit.PanicOf(func() { g.Coords() }), `Coords of a nil or empty \*Cart`)
			matches(t, testkit.PanicOf(func() { g.Rank() }), `Rank of a nil communicator`)
			ok(t, g.Free())
		}
		return nil
	})
}
