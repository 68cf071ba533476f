package mpi

import (
	"github.com/mpivet/mpivet/runtime/internal/comm"
	_ "github.com/mpivet/mpivet/runtime/transport/shm" // registers itself
	_ "github.com/mpivet/mpivet/runtime/transport/tcp" // registers itself
)

// An Env is one rank's membership of a job, from [Init] to [Env.Finalize].
type Env comm.Env

// Main joins the job, runs fn and finalizes. If any of that fails, or fn panics, it shows why
// and aborts the whole job. Started without a launcher, a program is a job of one rank.
func Main(fn func(world *Comm) error, opts ...Option) {
	comm.Main(configure(opts), func(world *comm.Comm) error { return fn((*Comm)(world)) })
}

// Init joins the job that started the process, and waits for its other ranks. The caller must
// call [Env.Finalize]: a rank that ends without it fails the whole job.
func Init(opts ...Option) (*Env, error) {
	e, err := comm.Init(configure(opts))
	return (*Env)(e), err
}

// World returns the communicator of all ranks.
func (e *Env) World() *Comm {
	return (*Comm)((*comm.Env)(e).World())
}

// Finalize waits until all ranks have called it, and leaves the job. It frees the communicators
// that are left. If requests were not completed or messages not received, it returns an error that
// wraps [ErrMismatch] and lists them. If the job has failed, it returns that error at once.
func (e *Env) Finalize() error {
	return (*comm.Env)(e).Finalize()
}
