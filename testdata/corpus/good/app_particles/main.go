// Particles drift between slabs and migrate until none is out of place, with pooled buffers.
package main

import (
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type particle struct {
	ID   int64
	X, V float64
}

type direction int

const (
	down direction = iota
	up
)

func (d direction) opposite() direction { return 1 - d }

var buffers = sync.Pool{New: func() any { return new([]particle) }}

type domain struct {
	comm       *mpi.Comm
	lo, hi     float64
	neighbours map[direction]int
	particles  []particle
	migrations int
}

func newDomain(world *mpi.Comm) *domain {
	rank, size := world.Rank(), world.Size()
	left, right := (rank+size-1)%size, (rank+1)%size
	d := &domain{comm: world, lo: float64(rank), hi: float64(rank + 1), neighbours: map[direction]int{down: left, up: right}}
	random := rand.New(rand.NewPCG(uint64(rank), 1))
	for i := range 20 {
		d.particles = append(d.particles, particle{int64(20*rank + i), d.lo + random.Float64(), 3 * random.NormFloat64()})
	}
	return d
}

func (d *domain) drift(dt float64) {
	length := float64(d.comm.Size())
	for i := range d.particles {
		p := &d.particles[i]
		p.X = math.Mod(math.Mod(p.X+p.V*dt, length)+length, length)
	}
}

func (d *domain) strays() (n int) {
	for _, p := range d.particles {
		if p.X < d.lo || p.X >= d.hi {
			n++
		}
	}
	return n
}

func (d *domain) hop() error {
	var outgoing [2]*[]particle
	for dir := range outgoing {
		outgoing[dir] = buffers.Get().(*[]particle)
		*outgoing[dir] = (*outgoing[dir])[:0]
		defer buffers.Put(outgoing[dir])
	}
	d.particles = slices.DeleteFunc(d.particles, func(p particle) bool {
		switch {
		case p.X < d.lo:
			*outgoing[down] = append(*outgoing[down], p)
		case p.X >= d.hi:
			*outgoing[up] = append(*outgoing[up], p)
		default:
			return false
		}
		return true
	})
	var sends []*mpi.Request
	for dir, peer := range d.neighbours {
		sends = append(sends, d.comm.Isend(*outgoing[dir], peer, int(dir)))
	}
	for _, dir := range []direction{down, up} {
		status, err := d.comm.Probe(d.neighbours[dir], int(dir.opposite()))
		if err != nil {
			return err
		}
		n := len(d.particles)
		d.particles = append(d.particles, make([]particle, status.Count)...)
		if _, err := d.comm.Recv(d.particles[n:], status.Source, status.Tag); err != nil {
			return err
		}
		d.migrations += status.Count
	}
	return mpi.WaitAll(sends...)
}

func (d *domain) migrate() error {
	for {
		strays, err := mpi.AllreduceValue(d.comm, d.strays(), mpi.Sum)
		if err != nil || strays == 0 {
			return err
		}
		if err := d.hop(); err != nil {
			return err
		}
	}
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	d := newDomain(world)
	for step := 1; step <= 6; step++ {
		d.drift(0.25)
		if err := d.migrate(); err != nil {
			return fmt.Errorf("step %d: %w", step, err)
		}
		if d.migrations > 30 {
			slog.Debug("busy slab", "rank", world.Rank())
		}
		if step%3 != 0 {
			continue
		}
		total, err := mpi.AllreduceValue(world, len(d.particles), mpi.Sum)
		if err != nil {
			return err
		}
		if got, want := total, 20*world.Size(); got != want {
			return fmt.Errorf("got %v, want %v", got, want)
		}
	}
	return nil
}
