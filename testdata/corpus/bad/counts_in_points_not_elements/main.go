// Counts are in points, though arrays count as their elements.
package main

import "github.com/mpivet/mpivet/runtime/mpi"

func sum(v []int) (n int) {
	for _, x := range v {
		n += x
	}
	return n
}

func main() {
	mpi.Main(func(c *mpi.Comm) error {
		p := c.Size()
		out, in := make([]int, p), make([]int, p)
		for r := range out {
			out[r] = (r + 2*c.Rank()) % 3
		}
		if err := c.Alltoall(out, in); err != nil {
			return err
		}
		send, recv := make([]uint16, sum(out)), make([]uint16, sum(in))
		if err := c.Alltoallv(send, out, recv, in); err != nil {
			return err
		}
		counts := make([]int, p)
		if err := c.Allgather(len(recv), counts); err != nil { // BUG: argument
			return err
		}
		points, all := make([][3]float32, len(recv)), make([][3]float32, sum(counts)) // BUG: argument
		if err := c.Allgatherv(points, all, counts); err != nil {                     // BUG: argument
			return err
		}
		var uneven mpi.Uneven[uint16]
		if err := c.Allgatherv(recv, &uneven, nil); err != nil {
			return err
		}
		for r, n := range uneven.Counts {
			if n > 0 {
				if err := c.Bcast(&n, r); err != nil {
					return err
				}
			}
		}
		block := make([]float64, 2)
		return c.ReduceScatter(make([]float64, 2*p), block, mpi.Sum)
	})
}
