// The steps are left out of the broadcast.
package main

import (
	"math/rand/v2"
	"os"
	"strconv"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type config struct {
	seed   uint64
	steps  int
	limits [3]int
	name   string
}

func (cfg *config) share(c *mpi.Comm) error {
	for _, field := range []any{&cfg.seed, cfg.limits[:], &cfg.name} { // BUG: collective
		if err := c.Bcast(field, 0); err != nil {
			return err
		}
	}
	return nil
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		cfg := config{seed: uint64(time.Now().UnixNano()), steps: 2 + c.Rank(), name: strconv.Itoa(os.Getpid())}
		cfg.limits[1] = rand.IntN(3)
		if err := cfg.share(c); err != nil {
			return err
		}
		rng := rand.New(rand.NewPCG(cfg.seed, 0))
		for range cfg.steps + cfg.limits[1] { // BUG: collective
			root := rng.IntN(c.Size())
			if _, err := mpi.BcastValue(c, c.Rank(), root); err != nil { // BUG: collective
				return err
			}
		}
		return c.BarrierTag(cfg.name) // BUG: collective
	})
}
