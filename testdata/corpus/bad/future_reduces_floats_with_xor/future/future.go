package future

import "github.com/mpivet/mpivet/runtime/mpi"

// A Future is a value that is on its way.
type Future[T any] interface{ Get() (T, error) }

type pending[T any] struct {
	req   *mpi.Request
	value T
}

func (p *pending[T]) Get() (T, error) {
	_, err := p.req.Wait()
	return p.value, err
}

type mapped[T any] func() (T, error)

func (m mapped[T]) Get() (T, error) { return m() }

func Allreduce[T any](c *mpi.Comm, v T, op mpi.Op) Future[T] {
	p := &pending[T]{value: v}
	p.req = c.Iallreduce(&p.value, &p.value, op) // BUG: argument
	return p
}

func Map[T, U any](f Future[T], convert func(T) U) Future[U] {
	return mapped[U](func() (U, error) {
		v, err := f.Get()
		return convert(v), err
	})
}
