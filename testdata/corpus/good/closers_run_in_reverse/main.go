// Resources go on a stack of closers, which is unwound at the end.
package main

import (
	"cmp"
	"errors"
	"log"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type closers []func() error

func (cs *closers) add(f func() error) { *cs = append(*cs, f) }

func (cs *closers) close() (err error) {
	for _, f := range slices.Backward(*cs) {
		err = cmp.Or(err, f())
	}
	return err
}

func run() (err error) {
	var cs closers
	defer func() { err = errors.Join(err, cs.close()) }()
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
	cs.add(func() error { mpi.Free(buf); return nil })
	cs.add(comm.Barrier)
	req := comm.Ibcast(buf, 0)
	cs.add(func() error { return mpi.WaitAll(req) })
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
