package free

import "github.com/mpivet/mpivet/runtime/mpi"

func meet(c *mpi.Comm) error { return c.Barrier() }

func Trips(c *mpi.Comm) error {
	for step := range 10 {
		team, err := c.Split((c.Rank()+step)%2, 0) // want `^lifecycle`
		if err != nil {
			return err
		}
		if err := meet(team); err != nil {
			return err
		}
	}
	return nil
}

func step(c *mpi.Comm) error {
	own, err := c.Dup() // want `^lifecycle`
	if err != nil {
		return err
	}
	return own.Barrier()
}

func Shift(c *mpi.Comm, out, in []int) error {
	x, err := mpi.NewExchange(c, mpi.SendTo(out, c.Rank(), 0), mpi.RecvFrom(in, c.Rank(), 0)) // want `^lifecycle`
	if err != nil {
		return err
	}
	return x.Run()
}

func Steps(c *mpi.Comm) error {
	for range 10 {
		if err := step(c); err != nil {
			return err
		}
	}
	return nil
}
