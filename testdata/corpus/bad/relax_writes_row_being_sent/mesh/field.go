package mesh

import "github.com/mpivet/mpivet/runtime/mpi"

// A Field has Rows rows of its own between two ghost rows.
type Field struct {
	Rows  int
	comm  *mpi.Comm
	nx    int
	cells []float64
	reqs  [4]*mpi.Request
}

func NewField(c *mpi.Comm, nx, rows int) *Field {
	return &Field{Rows: rows, comm: c, nx: nx, cells: mpi.Alloc[float64](nx * (rows + 2))}
}

func (f *Field) row(j int) []float64 { return f.cells[j*f.nx : (j+1)*f.nx] }

func (f *Field) Begin() {
	n := f.comm.Size()
	up, down := (f.comm.Rank()+1)%n, (f.comm.Rank()+n-1)%n
	f.reqs[0] = f.comm.Irecv(f.row(0), down, 0)
	f.reqs[1] = f.comm.Irecv(f.row(f.Rows+1), up, 1)
	f.reqs[2] = f.comm.Isend(f.row(f.Rows), up, 0)
	f.reqs[3] = f.comm.Isend(f.row(1), down, 1) // BUG: inflight
}

func (f *Field) End() error { return mpi.WaitAll(f.reqs[:]...) }

// Relax smooths the rows from first to last.
func (f *Field) Relax(first, last int) {
	for j := first; j <= last; j++ {
		below, here, above := f.row(j-1), f.row(j), f.row(j+1)
		for i := range here { // BUG: inflight
			here[i] = (below[i] + above[i]) / 2 // BUG: inflight
		}
	}
}

func (f *Field) Close() {
	mpi.Free(f.cells)
}
