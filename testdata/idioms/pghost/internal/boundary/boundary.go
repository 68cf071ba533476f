// Package boundary fills ghost cells, in three ways.
package boundary

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"pghost/internal/mesh"
	"pghost/internal/options"
)

const (
	tagBSPMA = 1000
	tagSVAF  = 2000
	tagPlan  = 3000
)

// An Exchanger refreshes the ghosts of the variables that it was made for.
type Exchanger interface {
	Exchange() error
	Close() error
}

// New returns the exchanger of a method. It is collective.
func New(c *mpi.Comm, m *mesh.Mesh, vars [][]float64, method options.Method) (Exchanger, error) {
	switch method {
	case options.BSPMA:
		return &bspma{newFaces(c, m, len(vars)), vars}, nil
	case options.SVAF:
		return &svaf{newFaces(c, m, 1), vars}, nil
	case options.Persistent:
		return newPlanned(c, m, vars)
	}
	return nil, fmt.Errorf("unknown method %d", method)
}

// faces has a pair of buffers for each neighbor.
type faces struct {
	comm       *mpi.Comm
	m          *mesh.Mesh
	send, recv [mesh.NumFaces][]float64
}

func newFaces(c *mpi.Comm, m *mesh.Mesh, nvars int) faces {
	b := faces{comm: c, m: m}
	for f := range mesh.NumFaces {
		b.send[f] = make([]float64, nvars*m.FaceLen(f))
		b.recv[f] = make([]float64, nvars*m.FaceLen(f))
	}
	return b
}

func (b *faces) pack(f mesh.Face, vars ...[]float64) {
	n := 0
	for _, v := range vars {
		for c := range b.m.Edge(f) {
			b.send[f][n] = v[c]
			n++
		}
	}
}

func (b *faces) unpack(f mesh.Face, vars ...[]float64) {
	n := 0
	for _, v := range vars {
		for c := range b.m.Ghosts(f) {
			v[c] = b.recv[f][n]
			n++
		}
	}
}

func (b *faces) Close() error { return nil }

// bspma sends one message to each neighbor, with all variables.
type bspma struct {
	faces
	vars [][]float64
}

func (b *bspma) Exchange() error {
	// Receives are in the first half, and sends in the second.
	var reqs [2 * mesh.NumFaces]*mpi.Request
	outstanding := 0
	for f := range mesh.NumFaces {
		if pe := b.m.Neighbors[f]; pe != mpi.ProcNull {
			reqs[f] = b.comm.Irecv(b.recv[f], pe, tagBSPMA+int(f.Opposite()))
			outstanding++
		}
	}
	for f := range mesh.NumFaces {
		if pe := b.m.Neighbors[f]; pe != mpi.ProcNull {
			b.pack(f, b.vars...)
			reqs[mesh.NumFaces+f] = b.comm.Isend(b.send[f], pe, tagBSPMA+int(f))
			outstanding++
		}
	}
	for range outstanding {
		which, _, err := mpi.WaitAny(reqs[:]...)
		if err != nil {
			return fmt.Errorf("bspma: %w", err)
		}
		if f := mesh.Face(which); f < mesh.NumFaces {
			b.unpack(f, b.vars...)
		}
	}
	return nil
}

// svaf sends each variable on its own.
type svaf struct {
	faces
	vars [][]float64
}

func (s *svaf) Exchange() error {
	for ivar, v := range s.vars {
		var recvs, sends []*mpi.Request
		var posted []mesh.Face
		for f := range mesh.NumFaces {
			pe := s.m.Neighbors[f]
			if pe == mpi.ProcNull {
				continue
			}
			recvs = append(recvs, s.comm.Irecv(s.recv[f], pe, tagSVAF+ivar))
			s.pack(f, v)
			sends = append(sends, s.comm.Isend(s.send[f], pe, tagSVAF+ivar))
			posted = append(posted, f)
		}
		if err := mpi.WaitAll(recvs...); err != nil {
			return fmt.Errorf("svaf: %w", err)
		}
		for _, f := range posted {
			s.unpack(f, v)
		}
		if err := mpi.WaitAll(sends...); err != nil {
			return fmt.Errorf("svaf: %w", err)
		}
	}
	return nil
}

// planned moves faces straight between the variables.
type planned struct{ x *mpi.Exchange }

func newPlanned(c *mpi.Comm, m *mesh.Mesh, vars [][]float64) (Exchanger, error) {
	var transfers []mpi.Transfer
	for f := range mesh.NumFaces {
		edge, ghosts := slices.Collect(m.Edge(f)), slices.Collect(m.Ghosts(f))
		for _, v := range vars {
			transfers = append(transfers,
				mpi.SendTo(mpi.Indexed(v, edge), m.Neighbors[f], tagPlan+int(f)),
				mpi.RecvFrom(mpi.Indexed(v, ghosts), m.Neighbors[f], tagPlan+int(f.Opposite())))
		}
	}
	x, err := mpi.NewExchange(c, transfers...)
	if err != nil {
		return nil, err
	}
	return planned{x}, nil
}

func (p planned) Exchange() error { return p.x.Run() }
func (p planned) Close() error    { return p.x.Free() }
