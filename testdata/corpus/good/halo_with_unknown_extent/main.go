// Rows of a grid whose extent comes from flags; the interior is updated while ghosts travel.
package main

import (
	"flag"
	"log"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var (
	nx    = flag.Int("nx", 16, "columns")
	ny    = flag.Int("ny", 8, "rows on each rank")
	steps = flag.Int("steps", 5, "time steps")
)

func main() {
	flag.Parse()
	if *nx < 3 || *ny < 3 {
		log.Fatal("the grid is too small")
	}
	mpi.Main(func(c *mpi.Comm) error {
		w, h := *nx, *ny
		cur, next := make([]float32, w*(h+2)), make([]float32, w*(h+2))
		up, down := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
		update := func(j int) {
			for i := 1; i < w-1; i++ {
				k := j*w + i
				next[k] = (cur[k-1] + cur[k+1] + cur[k-w] + cur[k+w]) / 4
			}
		}
		for range *steps {
			a := c.Irecv(cur[:w], down, 0)
			b := c.Irecv(cur[(h+1)*w:], up, 1)
			d := c.Isend(cur[h*w:(h+1)*w], up, 0)
			e := c.Isend(cur[w:2*w], down, 1)
			for j := 2; j < h; j++ {
				update(j)
			}
			if err := mpi.WaitAll(a, b, d, e); err != nil {
				return err
			}
			update(1)
			update(h)
			cur, next = next, cur
		}
		return nil
	})
}
