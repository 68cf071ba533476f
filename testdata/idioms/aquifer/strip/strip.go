// Package strip divides a grid into strips of whole rows.
package strip

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagNorthward = 10 + iota
	tagSouthward
)

// Field holds a strip's cells, with one ghost row before and one after.
type Field []float64

// Strip is this rank's rows [J0, J0+Rows).
type Strip struct {
	Comm         *mpi.Comm
	NX, NY       int
	J0, Rows     int
	south, north int
}

// New partitions the grid.
func New(comm *mpi.Comm, nx, ny int) (*Strip, error) {
	if ny < comm.Size() {
		return nil, fmt.Errorf("%d rows are too few for %d ranks", ny, comm.Size())
	}
	me := comm.Rank()
	s := &Strip{Comm: comm, NX: nx, NY: ny, south: me - 1, north: me + 1}
	s.J0 = s.first(me)
	s.Rows = s.first(me+1) - s.J0
	if me == 0 {
		s.south = mpi.ProcNull
	}
	if me == comm.Size()-1 {
		s.north = mpi.ProcNull
	}
	return s, nil
}

func (s *Strip) first(rank int) int { return rank * s.NY / s.Comm.Size() }

// Root reports whether this rank does the printing.
func (s *Strip) Root() bool { return s.Comm.Rank() == 0 }

// Owner is the rank that has row j.
func (s *Strip) Owner(j int) int {
	r := 0
	for s.first(r+1) <= j {
		r++
	}
	return r
}

// Has reports whether row j is mine.
func (s *Strip) Has(j int) bool { return j >= s.J0 && j < s.J0+s.Rows }

// Index locates global cell (i, j) in a Field.
func (s *Strip) Index(i, j int) int { return (j-s.J0+1)*s.NX + i }

// Field allocates a zero field.
func (s *Strip) Field() Field { return make(Field, (s.Rows+2)*s.NX) }

// Own is f without its ghosts.
func (s *Strip) Own(f Field) []float64 { return f[s.NX : (s.Rows+1)*s.NX] }

func (s *Strip) row(f Field, r int) []float64 { return f[r*s.NX : (r+1)*s.NX] }

// Refresh fills the ghost rows.
func (s *Strip) Refresh(f Field) error {
	if _, err := s.Comm.Sendrecv(s.row(f, s.Rows), s.north, tagNorthward, s.row(f, 0), s.south, tagNorthward); err != nil {
		return err
	}
	_, err := s.Comm.Sendrecv(s.row(f, 1), s.south, tagSouthward, s.row(f, s.Rows+1), s.north, tagSouthward)
	return err
}

// Pending is a ghost update under way.
type Pending struct{ reqs [4]*mpi.Request }

// Begin starts to fill the ghost rows. Own cells may be read meanwhile.
func (s *Strip) Begin(f Field) *Pending {
	p := new(Pending)
	p.reqs[0] = s.Comm.Irecv(s.row(f, 0), s.south, tagNorthward)
	p.reqs[1] = s.Comm.Irecv(s.row(f, s.Rows+1), s.north, tagSouthward)
	p.reqs[2] = s.Comm.Isend(s.row(f, s.Rows), s.north, tagNorthward)
	p.reqs[3] = s.Comm.Isend(s.row(f, 1), s.south, tagSouthward)
	return p
}

// End completes the update.
func (p *Pending) End() error { return mpi.WaitAll(p.reqs[:]...) }

// Distribute deals out an array that only the root has.
func (s *Strip) Distribute(whole []float64) (Field, error) {
	counts := make([]int, s.Comm.Size())
	for r := range counts {
		counts[r] = (s.first(r+1) - s.first(r)) * s.NX
	}
	f := s.Field()
	if err := s.Comm.Scatterv(whole, counts, s.Own(f), 0); err != nil {
		return nil, err
	}
	return f, s.Refresh(f)
}

// LocalDot is my share of an inner product.
func (s *Strip) LocalDot(a, b Field) float64 {
	sum := 0.0
	for k := s.NX; k < (s.Rows+1)*s.NX; k++ {
		sum += a[k] * b[k]
	}
	return sum
}

// Dot is the inner product over the grid.
func (s *Strip) Dot(a, b Field) (float64, error) {
	return mpi.AllreduceValue(s.Comm, s.LocalDot(a, b), mpi.Sum)
}

// Neighbours calls visit for each cell that shares a face with (i, j).
func (s *Strip) Neighbours(i, j int, visit func(k int)) {
	k := s.Index(i, j)
	if i > 0 {
		visit(k - 1)
	}
	if i < s.NX-1 {
		visit(k + 1)
	}
	if j > 0 {
		visit(k - s.NX)
	}
	if j < s.NY-1 {
		visit(k + s.NX)
	}
}

// Each calls visit for each of my cells.
func (s *Strip) Each(visit func(i, j, k int)) {
	for j := s.J0; j < s.J0+s.Rows; j++ {
		for i := range s.NX {
			visit(i, j, s.Index(i, j))
		}
	}
}
