// Two models on their own communicators run different numbers of substeps and trade a value through their leaders.
package main

import (
	"fmt"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type component interface {
	name() string
	advance(c *mpi.Comm, forcing float64) (float64, error)
}

type ocean struct{ temperature float64 }

func (*ocean) name() string { return "ocean" }

func (o *ocean) advance(c *mpi.Comm, forcing float64) (float64, error) {
	o.temperature += forcing / 10
	return mpi.AllreduceValue(c, o.temperature, mpi.Max)
}

type atmosphere struct{ wind []float64 }

func (*atmosphere) name() string { return "atmosphere" }

func (a *atmosphere) advance(c *mpi.Comm, forcing float64) (float64, error) {
	for range 3 {
		if err := c.Allgather(forcing, &a.wind); err != nil {
			return 0, err
		}
		if err := c.BarrierTag("substep"); err != nil {
			return 0, err
		}
	}
	return a.wind[0] + 1, nil
}

func couple(world, team *mpi.Comm, otherLeader int, mine float64) (theirs float64, err error) {
	if team.Rank() == 0 {
		if _, err := world.Sendrecv(mine, otherLeader, 5, &theirs, otherLeader, 5); err != nil {
			return 0, err
		}
	}
	return mpi.BcastValue(team, theirs, 0)
}

func drive(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	boundary := world.Size() / 2
	var model component = &ocean{}
	color, otherLeader := 0, boundary
	if world.Rank() >= boundary {
		model, color, otherLeader = &atmosphere{}, 1, 0
	}
	team, err := world.Split(color, world.Rank())
	if err != nil {
		return err
	}
	defer team.Free()
	forcing := 1.0
	for day := range 4 {
		if err := team.BarrierTag(model.name()); err != nil {
			return err
		}
		flux, err := model.advance(team, forcing)
		if err != nil {
			return fmt.Errorf("%s, day %d: %w", model.name(), day, err)
		}
		if forcing, err = couple(world, team, otherLeader, flux); err != nil {
			return err
		}
	}
	return world.Barrier()
}

func start() (err error) {
	env, err := mpi.Init()
	if err != nil {
		return err
	}
	defer func() {
		if err == nil {
			err = env.Finalize()
		}
	}()
	return drive(env.World())
}

func main() {
	if err := start(); err != nil {
		log.Fatal(err)
	}
}
