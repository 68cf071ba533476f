// The same helpers see rank-derived values in one call and uniform ones in another.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func clamp(x, lo, hi int) int { return max(lo, min(x, hi)) }

func repeat(n int, f func() error) error {
	for range n {
		if err := f(); err != nil {
			return err
		}
	}
	return nil
}

type counter struct{ n int }

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	local, shared := &counter{clamp(world.Rank(), 1, 3)}, &counter{clamp(world.Size(), 1, 3)}
	work := 0
	err := repeat(local.n, func() error {
		work++
		return nil
	})
	if err != nil {
		return err
	}
	return repeat(shared.n, world.Barrier)
}
