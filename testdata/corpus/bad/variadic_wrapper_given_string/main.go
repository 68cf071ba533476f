// One of the values given to a variadic wrapper lacks its &.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func shareAll(c *mpi.Comm, values ...any) error {
	for _, v := range values {
		if err := c.Bcast(v, 0); err != nil { // BUG: buftype
			return err
		}
	}
	return nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	steps, dt, title := 10, 0.1, "cavity"
	return shareAll(world, &steps, &dt, title) // BUG: buftype
}
