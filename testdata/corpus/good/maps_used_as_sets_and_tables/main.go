// Map ranges post nonblocking messages and test membership; collectives follow in a fixed order.
package main

import (
	"maps"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		peers := map[int]bool{}
		for _, d := range []int{1, c.Size() - 1} {
			peers[(c.Rank()+d)%c.Size()] = true
		}
		inbox := map[int]*[2]float64{}
		var reqs []*mpi.Request
		for p := range peers {
			inbox[p] = new([2]float64)
			reqs = append(reqs, c.Irecv(inbox[p], p, 0))
		}
		for p := range peers {
			if err := c.Send([2]float64{1, 2}, p, 0); err != nil {
				return err
			}
		}
		if err := mpi.WaitAll(reqs...); err != nil {
			return err
		}
		fields := map[string][]float64{"u": {1}, "v": {2}, "w": {3}}
		for range fields {
			if err := c.Barrier(); err != nil {
				return err
			}
		}
		comms := map[string]*mpi.Comm{}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			var err error
			if comms[name], err = c.Dup(); err != nil {
				return err
			}
		}
		reqs = nil
		for name, v := range fields {
			reqs = append(reqs, comms[name].Iallreduce(v, v, mpi.Sum))
		}
		only := map[string]int{"steps": 2}
		for name := range only {
			if err := c.BarrierTag(name); err != nil {
				return err
			}
		}
		return mpi.WaitAll(reqs...)
	})
}
