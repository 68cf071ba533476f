// Package farm has one function for each role, which callers pick by rank.
package farm

import (
	"errors"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Serve runs on rank 0, while the others call Work.
func Serve(c *mpi.Comm, params []float64) (total float64, err error) {
	if c.Rank() != 0 {
		return 0, errors.New("Serve must run on rank 0")
	}
	if err := c.Bcast(&params, 0); err != nil {
		return 0, err
	}
	for r := 1; r < c.Size(); r++ {
		if err := c.Send(r*r, r, 0); err != nil {
			return 0, err
		}
	}
	return total, c.Reduce(0.0, &total, mpi.Sum, 0)
}

// Work runs on every rank but 0.
func Work(c *mpi.Comm, f func([]float64, int) float64) error {
	if c.Rank() == 0 {
		panic("Work must not run on rank 0")
	}
	var params []float64
	if err := c.Bcast(&params, 0); err != nil {
		return err
	}
	var task int
	if _, err := c.Recv(&task, 0, 0); err != nil {
		return err
	}
	return c.Reduce(f(params, task), nil, mpi.Sum, 0)
}

// Run plays this rank's role.
func Run(c *mpi.Comm, params []float64, f func([]float64, int) float64) (float64, error) {
	if c.Rank() == 0 {
		return Serve(c, params)
	}
	return 0, Work(c, f)
}

// Announce tells the workers something; they call Listen. Only rank 0 may call it.
func Announce(c *mpi.Comm, text string) error {
	for r := 1; r < c.Size(); r++ {
		if err := c.Ssend(text, r, 9); err != nil {
			return err
		}
	}
	return nil
}

// Listen waits for an announcement.
func Listen(c *mpi.Comm) (text string, err error) {
	_, err = c.Recv(&text, 0, 9)
	return text, err
}
