// Isend followed at once by Wait is a blocking send, and every rank does it first.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func push(c *mpi.Comm, data []float64, dest int) error {
	req := c.Isend(data, dest, 0) // BUG: deadlock
	_, err := req.Wait()          // BUG: deadlock
	return err
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	if world.Size() < 2 {
		return nil
	}
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	if err := push(world, make([]float64, 8), right); err != nil { // BUG: deadlock
		return err
	}
	_, err := world.Recv(make([]float64, 8), left, 0) // BUG: deadlock
	return err
}
