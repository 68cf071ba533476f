// K-means with empty clusters reseeded by an elected rank, and timers reported at the end.
package main

import (
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type point [2]float64

func (p point) distance(q point) float64 { return math.Hypot(p[0]-q[0], p[1]-q[1]) }

type timers struct {
	order []string
	spent map[string]time.Duration
}

func (t *timers) time(name string) func() {
	if _, known := t.spent[name]; !known {
		t.order = append(t.order, name)
		t.spent[name] = 0
	}
	start := time.Now()
	return func() { t.spent[name] += time.Since(start) }
}

func (t *timers) report(c *mpi.Comm, w io.Writer) error {
	for _, name := range t.order {
		var slowest time.Duration
		if err := c.Reduce(t.spent[name], &slowest, mpi.Max, 0); err != nil {
			return err
		}
		fmt.Fprintln(w, name, slowest)
	}
	return nil
}

type model struct {
	comm    *mpi.Comm
	timers  *timers
	points  []point
	labels  []int
	centres []point
}

func (m *model) assign() (changed int) {
	defer m.timers.time("assign")()
	for i, p := range m.points {
		best := 0
		for k, centre := range m.centres {
			if p.distance(centre) < p.distance(m.centres[best]) {
				best = k
			}
		}
		if best != m.labels[i] {
			m.labels[i] = best
			changed++
		}
	}
	return changed
}

func (m *model) update() error {
	defer m.timers.time("update")()
	sums, counts := make([]point, len(m.centres)), make([]int, len(m.centres))
	for i, p := range m.points {
		k := m.labels[i]
		sums[k][0] += p[0]
		sums[k][1] += p[1]
		counts[k]++
	}
	if err := mpi.WaitAll(m.comm.Iallreduce(sums, sums, mpi.Sum), m.comm.Iallreduce(counts, counts, mpi.Sum)); err != nil {
		return err
	}
	for k, n := range counts {
		if n > 0 {
			m.centres[k] = point{sums[k][0] / float64(n), sums[k][1] / float64(n)}
			continue
		}
		donor := k % m.comm.Size()
		if m.comm.Rank() == donor {
			m.centres[k] = m.points[rand.IntN(len(m.points))]
		}
		if err := m.comm.Bcast(&m.centres[k], donor); err != nil {
			return err
		}
	}
	return nil
}

var clusters = flag.Int("clusters", 3, "number of clusters")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	m := &model{comm: world, timers: &timers{spent: map[string]time.Duration{}}, centres: make([]point, *clusters)}
	for i := range 30 + world.Rank() {
		m.points = append(m.points, point{float64(10 * (i % 3)), rand.Float64()})
		m.labels = append(m.labels, -1)
	}
rounds:
	for round := 0; ; round++ {
		changed, err := mpi.AllreduceValue(world, m.assign(), mpi.Sum)
		switch {
		case err != nil:
			return err
		case changed == 0, round == 100:
			break rounds
		}
		if err := m.update(); err != nil {
			return err
		}
	}
	out := io.Discard
	if world.Rank() == 0 {
		out = os.Stdout
	}
	return m.timers.report(world, out)
}
