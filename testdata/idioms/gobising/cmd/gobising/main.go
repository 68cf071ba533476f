// Command gobising scans the 2-D Ising model over temperatures.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"gobising/internal/study"
)

type lattice struct {
	comm *mpi.Comm
	spin [][]int8
	rng  *rand.Rand
}

func (l *lattice) sweep(temp float64) error {
	c, rows, n := l.comm, len(l.spin)-2, len(l.spin[0])
	up, down := (c.Rank()+c.Size()-1)%c.Size(), (c.Rank()+1)%c.Size()
	for color := range 2 {
		if _, err := c.Sendrecv(l.spin[rows], down, 0, l.spin[0], up, 0); err != nil {
			return err
		}
		if _, err := c.Sendrecv(l.spin[1], up, 1, l.spin[rows+1], down, 1); err != nil {
			return err
		}
		for j := 1; j <= rows; j++ {
			for i := (c.Rank()*rows + j + color) % 2; i < n; i += 2 {
				field := l.spin[j-1][i] + l.spin[j+1][i] + l.spin[j][(i+1)%n] + l.spin[j][(i+n-1)%n]
				if l.rng.Float64() < math.Exp(-2*float64(field*l.spin[j][i])/temp) {
					l.spin[j][i] *= -1
				}
			}
		}
	}
	return nil
}

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		s, err := study.Share(world, "ising.in")
		if err != nil {
			return err
		}
		if s.Size < 2 || s.Size%2 != 0 || s.Size%world.Size() != 0 {
			return fmt.Errorf("size %d must be even and a multiple of %d", s.Size, world.Size())
		}
		comm, err := world.Dup()
		if err != nil {
			return err
		}
		defer comm.Free()
		l := lattice{comm: comm, rng: rand.New(rand.NewPCG(7, uint64(world.Rank())))}
		for range s.Size/world.Size() + 2 {
			l.spin = append(l.spin, slices.Repeat([]int8{1}, s.Size))
		}
		for _, temp := range s.Temperatures {
			sum := 0
			for k := -s.Warmup; k < s.Sweeps; k++ {
				if err := l.sweep(temp); err != nil {
					return err
				}
				if k < 0 {
					continue
				}
				for _, row := range l.spin[1 : len(l.spin)-1] {
					for _, v := range row {
						sum += int(v)
					}
				}
			}
			sum, err = mpi.AllreduceValue(comm, sum, mpi.Sum)
			if err != nil {
				return err
			}
			if comm.Rank() == 0 {
				fmt.Printf("T=%.2f m=%.3f\n", temp, float64(sum)/float64(s.Sweeps*s.Size*s.Size))
			}
		}
		return nil
	})
}
