// Package concurrent defines the check for collectives on one communicator from goroutines that can overlap.
package concurrent

import (
	"github.com/mpivet/mpivet/analyzers/internal/engine"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

const name = "concurrent"

const doc = `report collectives on one communicator from goroutines that can overlap

Ranks pair collectives by their order. If two goroutines call them on one
communicator, each rank may get another order, and a mutex does not change that.
This check follows go statements, WaitGroup.Go and errgroup, and knows that
channels and Wait put calls in order. WithContext gives the same communicator.

Wrong:

	wg.Go(func() { world.Allreduce(load, &total, mpi.Sum) })
	wg.Go(func() { world.Allreduce(load, &peak, mpi.Max) })

Right:

	other, err := world.Dup()
	...
	wg.Go(func() { world.Allreduce(load, &total, mpi.Sum) })
	wg.Go(func() { other.Allreduce(load, &peak, mpi.Max) })`

// Analyzer reports collectives on one communicator from goroutines that can overlap.
var Analyzer = engine.Register(engine.Check{
	Name:    name,
	Doc:     doc,
	Observe: func() model.Observer { return new(check) },
})
