// Command kuramoto runs coupled oscillators within a batch queue's time limit.
package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"kuramoto/internal/keeper"
)

func main() {
	n := flag.Int("n", 101, "number of oscillators")
	steps := flag.Int("steps", 400, "last step")
	wall := flag.Duration("wall", 2*time.Second, "stop after this time")
	every := flag.Duration("every", 5*time.Millisecond, "time between checkpoints")
	path := flag.String("state", filepath.Join(os.TempDir(), "kuramoto.state"), "checkpoint file")
	resume := flag.Bool("resume", false, "start from the checkpoint")
	flag.Parse()
	mpi.Main(func(world *mpi.Comm) error {
		counts := make([]int, world.Size())
		for i := range *n {
			counts[i%world.Size()]++
		}
		phase := make([]float64, counts[world.Rank()])
		for i := range phase {
			phase[i] = float64(i*world.Size() + world.Rank())
		}
		k := keeper.New(world, *path, *wall, *every)
		step := 0
		if *resume {
			var err error
			step, err = k.Load(phase, counts)
			if err != nil {
				return err
			}
		}
		var field [2]float64
		for step < *steps {
			field = [2]float64{}
			for _, p := range phase {
				field[0] += math.Cos(p) / float64(*n)
				field[1] += math.Sin(p) / float64(*n)
			}
			if err := world.Allreduce(mpi.InPlace, field[:], mpi.Sum); err != nil {
				return err
			}
			for i, p := range phase {
				phase[i] += 0.05 * (0.1*float64(i%5) + field[1]*math.Cos(p) - field[0]*math.Sin(p))
			}
			step++
			if step%10 != 0 {
				continue
			}
			due, err := k.Poll()
			if err != nil {
				return err
			}
			if due != 0 {
				if err := k.Save(step, phase); err != nil {
					return err
				}
			}
			if due&keeper.Stop != 0 {
				break
			}
		}
		if world.Rank() == 0 {
			fmt.Printf("order %.4f at step %d\n", math.Hypot(field[0], field[1]), step)
		}
		return nil
	})
}
