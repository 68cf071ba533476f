// Command iniplume carries a decaying pollutant down a river.
package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"iniplume/internal/ini"
)

const tagFlow, tagProfile = 1, 2

func main() {
	path := flag.String("ini", "plume.ini", "settings")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		file, err := ini.Open(*path)
		if err := world.Agree(err); err != nil {
			return err
		}
		return flow(world, file)
	})
}

func flow(c *mpi.Comm, file ini.File) error {
	cells, courant := file["river"].Int("cells", 100), file["river"].Float("courant", 0.5)
	decay, out := file["run"].Float("decay", 0), file["output"]
	if cells < c.Size() {
		return errors.New("more ranks than cells")
	}
	n := cells / c.Size()
	if c.Rank() < cells%c.Size() {
		n++
	}
	q := make([]float64, n+1)
	if c.Rank() == 0 {
		q[1] = 100
	}
	for step := range file["run"].Int("steps", 10) {
		if c.Rank() > 0 {
			if _, err := c.Recv(q[:1], c.Rank()-1, tagFlow); err != nil {
				return err
			}
		}
		if c.Rank()+1 < c.Size() {
			if err := c.Send(q[n:], c.Rank()+1, tagFlow); err != nil {
				return err
			}
		}
		mass := 0.0
		for i := n; i > 0; i-- {
			q[i] -= courant*(q[i]-q[i-1]) + decay*q[i]
			mass += q[i]
		}
		if (step+1)%max(1, out.Int("interval", 1)) == 0 {
			total, err := mpi.AllreduceValue(c, mass, mpi.Sum)
			if err != nil {
				return err
			}
			if c.Rank() == 0 {
				fmt.Printf("step %d mass %.3f\n", step+1, total)
			}
		}
	}
	if out.Bool("profile") {
		return profile(c, q[1:])
	}
	return nil
}

func profile(c *mpi.Comm, mine []float64) error {
	if c.Rank() != 0 {
		return c.Send(mine, 0, tagProfile)
	}
	all := slices.Clone(mine)
	for r := 1; r < c.Size(); r++ {
		var part []float64
		if _, err := c.Recv(&part, r, tagProfile); err != nil {
			return err
		}
		all = append(all, part...)
	}
	fmt.Println("peak at cell", slices.Index(all, slices.Max(all)))
	return nil
}
