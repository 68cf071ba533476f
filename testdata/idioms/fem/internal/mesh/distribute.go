package mesh

import (
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	tagNodes = iota + 100
	tagTris
)

// Distribute partitions rank 0's mesh and returns this rank's part.
func Distribute(comm *mpi.Comm, whole *Mesh) (*Mesh, error) {
	if comm.Rank() != 0 {
		return receivePart(comm)
	}
	parts := whole.bisect(slices.Clone(whole.Tris), comm.Size(), 0)
	for r := 1; r < comm.Size(); r++ {
		if err := sendPart(comm, whole.extract(parts[r]), r); err != nil {
			return nil, err
		}
	}
	return whole.extract(parts[0]), nil
}

func sendPart(comm *mpi.Comm, part *Mesh, to int) error {
	if err := comm.Send(part.Nodes, to, tagNodes); err != nil {
		return err
	}
	return comm.Send(part.Tris, to, tagTris)
}

func receivePart(comm *mpi.Comm) (*Mesh, error) {
	part := &Mesh{}
	if _, err := comm.Recv(&part.Nodes, 0, tagNodes); err != nil {
		return nil, err
	}
	if _, err := comm.Recv(&part.Tris, 0, tagTris); err != nil {
		return nil, err
	}
	return part, nil
}
