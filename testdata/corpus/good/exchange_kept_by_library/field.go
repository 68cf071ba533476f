// Package field keeps an exchange for its caller to free.
package field

import "github.com/mpivet/mpivet/runtime/mpi"

// A Field is a rank's rows, between two rows of ghosts.
type Field struct {
	cells         []float64
	rows, columns int
	halo          *mpi.Exchange
}

// New is collective.
func New(c *mpi.Comm, rows, columns int) (*Field, error) {
	f := &Field{cells: make([]float64, (rows+2)*columns), rows: rows, columns: columns}
	row := func(i int) *mpi.View[float64] {
		return mpi.Block(f.cells, []int{rows + 2, columns}, []int{i, 0}, []int{1, columns})
	}
	up, down := (c.Rank()+c.Size()-1)%c.Size(), (c.Rank()+1)%c.Size()
	var err error
	f.halo, err = mpi.NewExchange(c,
		mpi.SendTo(row(1), up, 0), mpi.RecvFrom(row(rows+1), down, 0),
		mpi.SendTo(row(rows), down, 1), mpi.RecvFrom(row(0), up, 1))
	return f, err
}

// Corner returns the first ghost, as the neighbour now has it.
func (f *Field) Corner() (float64, error) {
	req := f.halo.Start()
	_, err := req.Wait()
	corner := f.cells[0]
	return corner, err
}

// Close frees the field.
func (f *Field) Close() error { return f.halo.Free() }

// Swap runs any exchange, and sends any view.
func Swap(c *mpi.Comm, x *mpi.Exchange, out, in *mpi.View[int], peer int) error {
	req := x.Start()
	if _, err := c.Sendrecv(out, peer, 0, in, peer, 0); err != nil {
		return err
	}
	_, err := req.Wait()
	return err
}
