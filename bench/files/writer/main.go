// Writer writes a cube of float64s, cut along one axis, and prints the seconds from Create to Close.
package main

import (
	"fmt"
	"os"
	"strconv"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		if len(os.Args) != 4 {
			return fmt.Errorf("usage: %s PATH EDGE AXIS", os.Args[0])
		}
		edge, _ := strconv.Atoi(os.Args[2])
		axis, _ := strconv.Atoi(os.Args[3])
		shape, size, start := []int{edge, edge, edge}, []int{edge, edge, edge}, make([]int, 3)
		size[axis] = edge / world.Size()
		start[axis] = world.Rank() * size[axis]
		cells := make([]float64, size[0]*size[1]*size[2])
		for i := range cells {
			cells[i] = float64(i + world.Rank())
		}
		if err := world.Barrier(); err != nil {
			return err
		}
		began := time.Now()
		f, err := mpifile.Create(world, os.Args[1])
		if err != nil {
			return err
		}
		defer f.Discard()
		if err := f.WriteBlock(cells, shape, start, size); err != nil {
			return err
		}
		if err := f.Close(); err != nil {
			return err
		}
		if world.Rank() == 0 {
			fmt.Println(time.Since(began).Seconds())
		}
		return nil
	})
}
