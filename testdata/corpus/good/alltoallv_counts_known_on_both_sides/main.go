// Each rank works out what the others send, in pairs of numbers.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		var toSend, toReceive []int
		var out [][2]float64
		var in []float64
		for r := range c.Size() {
			toSend, toReceive = append(toSend, 2*(c.Rank()+1)), append(toReceive, 2*(r+1))
			out, in = append(out, make([][2]float64, c.Rank()+1)...), append(in, make([]float64, 2*(r+1))...)
		}
		return c.Alltoallv(out, toSend, in, toReceive)
	})
}
