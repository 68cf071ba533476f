// Particles moves particles along a periodic line that is cut into one slab for
// each rank. A particle that leaves its slab migrates to the rank that owns its
// new position, with its strings, slices, map and pointer, and with no sizes,
// tags or packing code to write.
//
//	go generate ./examples/particles
//	mpigo -n 4 ./examples/particles
package main

import (
	"flag"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

//mpi:scope Slabs
type slabs struct {
	// Migrants are the particles that have crossed into another rank's slab.
	Migrants []Particle `mpi:"alltoall"`

	// Census counts the particles of each species.
	Census map[string]int `mpi:"allreduce,op=addCounts"`

	// Moves counts migrations.
	Moves int `mpi:"reduce,op=sum"`
}

func addCounts(a, b map[string]int) map[string]int {
	for species, n := range b {
		a[species] += n
	}
	return a
}

var (
	count = flag.Int("particles", 1000, "particles in all")
	steps = flag.Int("steps", 20, "time steps")
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	s, err := NewSlabs(world)
	if err != nil {
		return err
	}
	defer s.Free()

	var mine []Particle
	for id := range *count {
		if p := newParticle(id); p.owner(s.Size()) == s.Rank() {
			mine = append(mine, p)
		}
	}
	moves := 0
	for range *steps {
		staying, leaving := advance(mine, s.Rank(), s.Size())
		arrived, err := s.AlltoallMigrants(leaving)
		if err != nil {
			return err
		}
		moves += len(mine) - len(staying)
		mine = append(staying, slices.Concat(arrived...)...)
	}
	return verify(s, mine, moves)
}

// advance moves the particles one step, and sorts those that leave by their new owner.
func advance(particles []Particle, rank, size int) (staying []Particle, leaving [][]Particle) {
	leaving = make([][]Particle, size)
	for _, p := range particles {
		p.move()
		if owner := p.owner(size); owner == rank {
			staying = append(staying, p)
		} else {
			leaving[owner] = append(leaving[owner], p)
		}
	}
	return staying, leaving
}

// verify compares each particle with one that never left its process, and checks that none is lost.
func verify(s *Slabs, mine []Particle, moves int) error {
	local := map[string]int{}
	for _, p := range mine {
		want := newParticle(p.ID)
		for range *steps {
			want.move()
		}
		if !reflect.DeepEqual(p, want) || p.owner(s.Size()) != s.Rank() {
			return fmt.Errorf("rank %d has particle %+v, want %+v", s.Rank(), p, want)
		}
		local[p.Species]++
	}
	census, err := s.AllreduceCensus(local)
	if err != nil {
		return err
	}
	want := map[string]int{}
	for id := range *count {
		want[newParticle(id).Species]++
	}
	if !maps.Equal(census, want) {
		return fmt.Errorf("the census is %v, want %v", census, want)
	}
	total, err := s.ReduceMoves(moves, 0)
	if err == nil && s.Rank() == 0 {
		fmt.Printf("verified: %v after %d migrations\n", census, total)
	}
	return err
}
