// The closers run in the order in which they were added, Finalize first.
package main

import (
	"cmp"
	"errors"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type closers []func() error

func (cs *closers) add(f func() error) { *cs = append(*cs, f) }

func (cs *closers) close() (err error) {
	for _, f := range *cs { // BUG: lifecycle
		err = cmp.Or(err, f()) // BUG: lifecycle
	}
	return err
}

func run() (err error) {
	var cs closers
	defer func() { err = errors.Join(err, cs.close()) }() // BUG: lifecycle
	env, err := mpi.Init()
	if err != nil {
		return err
	}
	cs.add(env.Finalize)
	comm, err := env.World().Dup()
	if err != nil {
		return err
	}
	cs.add(comm.Free)
	buf := mpi.Alloc[int32](64)

	cs.add(comm.Barrier)       // BUG: lifecycle
	req := comm.Ibcast(buf, 0) // BUG: lifecycle
	cs.add(func() error { return mpi.WaitAll(req) })
	return nil
}

func main() {
	if err := run(); err != nil { // BUG: lifecycle
		log.Fatal(err)
	}
}
