// Package kmeans clusters distributed samples.
package kmeans

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"rbftrain/internal/data"
)

func Dist2(a, b []float32) (d float32) {
	for i := range a {
		d += (a[i] - b[i]) * (a[i] - b[i])
	}
	return d
}

func nearest(centres, x []float32) (best int, dist float32) {
	dist = math.MaxFloat32
	for k := 0; k*len(x) < len(centres); k++ {
		if d := Dist2(x, centres[k*len(x):]); d < dist {
			best, dist = k, d
		}
	}
	return best, dist
}

// draw picks one sample of the whole job, with odds that grow with its squared
// distance from the centres. Each sample runs a race, and the earliest wins.
func draw(c *mpi.Comm, s *data.Shard, centres []float32, rng *rand.Rand) ([]float32, error) {
	point := make([]float32, s.Dim)
	entry := mpi.Loc[float64]{Value: math.Inf(1), Rank: c.Rank()}
	for i := range s.Len() {
		_, d := nearest(centres, s.Row(i))
		if t := rng.ExpFloat64() / float64(d); t < entry.Value {
			entry.Value = t
			copy(point, s.Row(i))
		}
	}
	winner, err := mpi.AllreduceValue(c, entry, mpi.MinLoc)
	if err != nil {
		return nil, err
	}
	return point, c.Bcast(point, winner.Rank)
}

// Fit returns k centres, the same on every rank, and the number of passes that it took.
func Fit(c *mpi.Comm, s *data.Shard, k int, rng *rand.Rand) (centres []float32, passes int, err error) {
	for range k {
		p, err := draw(c, s, centres, rng)
		if err != nil {
			return nil, 0, err
		}
		centres = append(centres, p...)
	}
	home := slices.Repeat([]int{-1}, s.Len())
	sums, sizes := make([]float64, len(centres)), make([]int, k)
	for passes < 50 {
		passes++
		clear(sums)
		clear(sizes)
		moved := 0
		for i := range home {
			j, _ := nearest(centres, s.Row(i))
			if j != home[i] {
				home[i] = j
				moved++
			}
			sizes[j]++
			for d, v := range s.Row(i) {
				sums[j*s.Dim+d] += float64(v)
			}
		}
		var movedAll int
		err := mpi.WaitAll(
			c.Iallreduce(mpi.InPlace, sums, mpi.Sum),
			c.Iallreduce(mpi.InPlace, sizes, mpi.Sum),
			c.Iallreduce(moved, &movedAll, mpi.Sum),
		)
		if err != nil {
			return nil, 0, err
		}
		for j, n := range sizes {
			centre := centres[j*s.Dim : (j+1)*s.Dim]
			if n == 0 {
				p, err := draw(c, s, centres, rng)
				if err != nil {
					return nil, 0, err
				}
				copy(centre, p)
				continue
			}
			for d := range centre {
				centre[d] = float32(sums[j*s.Dim+d] / float64(n))
			}
		}
		if movedAll <= s.Rows/500 {
			break
		}
	}
	return centres, passes, nil
}
