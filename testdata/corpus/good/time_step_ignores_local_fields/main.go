// A slab has uniform and local fields, and the time step that bounds the loop uses only the uniform ones.
package main

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type slab struct{ dx, speed, origin, mass float64 }

func (s slab) timeStep() float64 { return 0.5 * s.dx / math.Abs(s.speed) }

func (s slab) moved(dt float64) slab {
	s.origin += s.speed * dt
	s.mass *= math.Exp(-dt * s.origin)
	return s
}

func reached(s slab, t, end float64) bool { return t+s.timeStep()/2 > end }

var speed = flag.Float64("speed", 1, "speed of the flow")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	s := slab{dx: 0.25, speed: *speed, origin: float64(c.Rank()), mass: rand.Float64()}
	for t := 0.0; !reached(s, t, 1); t += s.timeStep() {
		s = s.moved(s.timeStep())
		mass, err := mpi.AllreduceValue(c, s.mass, mpi.Sum)
		if err != nil {
			return err
		}
		fmt.Println(t, mass)
	}
	return nil
}
