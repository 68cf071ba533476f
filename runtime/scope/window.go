package scope

import "github.com/mpivet/mpivet/runtime/mpi"

// NewWindow is mpi.NewWindow for a field. It takes its type from into, so that no wrapper's body need name one.
func NewWindow[T any](p *Port, n int, into **mpi.Window[T]) (err error) {
	*into, err = mpi.NewWindow[T](p.Comm, n)
	return err
}
