package scope

import "github.com/mpivet/mpivet/runtime/mpi"

// Bcast returns root's v, a flat value or slice. It never writes to v's elements.
func Bcast[T any](p *Port, v T, root int) (out T, err error) {
	if p.isRoot(root) {
		out = v
	}
	err = p.Bcast(&out, root)
	return out, err
}

// Alltoall is mpi.Comm.Alltoall with exactly one flat value for each rank.
func Alltoall[T any](p *Port, parts []T, recv any) error {
	if err := p.checkParts(len(parts)); err != nil {
		return p.locate("Alltoall", err)
	}
	return p.Alltoall(parts, recv)
}

// Ialltoall is the nonblocking twin of [Alltoall].
func Ialltoall[T any](p *Port, parts []T, into *[]T) *mpi.Request {
	if err := p.checkParts(len(parts)); err != nil {
		return p.failed("Ialltoall", err)
	}
	return p.Ialltoall(parts, into)
}
