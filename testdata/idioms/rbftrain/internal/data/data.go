// Package data loads samples and deals them to the ranks.
package data

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"

	"rbftrain/internal/coll"
)

// Meta describes the whole data set.
type Meta struct{ Rows, Dim, Classes int }

// A Shard is one rank's samples.
type Shard struct {
	Meta
	X []float32
	Y []int32
}

func (s *Shard) Len() int { return len(s.Y) }

func (s *Shard) Row(i int) []float32 { return s.X[i*s.Dim : (i+1)*s.Dim] }

// Synthetic makes n samples in noisy blobs.
func Synthetic(n int, seed uint64) *Shard {
	s := &Shard{Meta: Meta{Rows: n, Dim: 6, Classes: 4}}
	rng := rand.New(rand.NewPCG(seed, 0))
	blobs := make([]float64, 2*s.Classes*s.Dim)
	for i := range blobs {
		blobs[i] = 3 * rng.NormFloat64()
	}
	for range n {
		b := rng.IntN(2 * s.Classes)
		for _, m := range blobs[b*s.Dim : (b+1)*s.Dim] {
			s.X = append(s.X, float32(m+rng.NormFloat64()))
		}
		s.Y = append(s.Y, int32(b%s.Classes))
	}
	return s
}

func ReadCSV(path string) (*Shard, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	lines, err := csv.NewReader(f).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(lines) == 0 || len(lines[0]) < 2 {
		return nil, errors.New("no samples")
	}
	s := &Shard{Meta: Meta{Rows: len(lines), Dim: len(lines[0]) - 1}}
	for n, line := range lines {
		for _, word := range line[:s.Dim] {
			v, err := strconv.ParseFloat(word, 32)
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", n+1, err)
			}
			s.X = append(s.X, float32(v))
		}
		label, err := strconv.ParseUint(line[s.Dim], 10, 16)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", n+1, err)
		}
		s.Y = append(s.Y, int32(label))
		s.Classes = max(s.Classes, int(label)+1)
	}
	return s, nil
}

// Deal calls load on rank 0 and gives each rank its share.
func Deal(c *mpi.Comm, load func() (*Shard, error)) (*Shard, error) {
	whole := new(Shard)
	err := coll.OnRoot(c, func() (err error) {
		whole, err = load()
		return err
	})
	if err != nil {
		return nil, err
	}
	meta, err := mpi.BcastValue(c, whole.Meta, 0)
	if err != nil {
		return nil, err
	}
	if meta.Rows < 10*c.Size() {
		return nil, fmt.Errorf("%d samples are too few for %d ranks", meta.Rows, c.Size())
	}
	rows, values := make([]int, c.Size()), make([]int, c.Size())
	for r := range rows {
		lo, hi := coll.Span(meta.Rows, c.Size(), r)
		rows[r], values[r] = hi-lo, (hi-lo)*meta.Dim
	}
	s := &Shard{Meta: meta, X: make([]float32, values[c.Rank()]), Y: make([]int32, rows[c.Rank()])}
	if err := c.Scatterv(whole.X, values, s.X, 0); err != nil {
		return nil, err
	}
	if err := c.Scatterv(whole.Y, rows, s.Y, 0); err != nil {
		return nil, err
	}
	return s, nil
}

// Standardize gives every feature mean 0 and variance 1 over all ranks.
func (s *Shard) Standardize(c *mpi.Comm) error {
	moments := make([]float64, 2*s.Dim)
	for i, v := range s.X {
		moments[i%s.Dim] += float64(v) / float64(s.Rows)
		moments[s.Dim+i%s.Dim] += float64(v*v) / float64(s.Rows)
	}
	if err := coll.Sum(c, moments); err != nil {
		return err
	}
	for i, v := range s.X {
		mean := moments[i%s.Dim]
		variance := max(moments[s.Dim+i%s.Dim]-mean*mean, 1e-12)
		s.X[i] = float32((float64(v) - mean) / math.Sqrt(variance))
	}
	return nil
}

// HoldOut takes the last tenth off the shard.
func (s *Shard) HoldOut() *Shard {
	keep := s.Len() - s.Len()/10
	held := &Shard{Meta: s.Meta, X: s.X[keep*s.Dim:], Y: s.Y[keep:]}
	s.X, s.Y = s.X[:keep*s.Dim:keep*s.Dim], s.Y[:keep:keep]
	return held
}

// Shuffle sends every sample to a random rank. Shards then differ in length.
func (s *Shard) Shuffle(c *mpi.Comm, rng *rand.Rand) error {
	piles := make([][]int, c.Size())
	for _, i := range rng.Perm(s.Len()) {
		to := rng.IntN(c.Size())
		piles[to] = append(piles[to], i)
	}
	x, y := make([]float32, 0, len(s.X)), make([]int32, 0, len(s.Y))
	rows, values := make([]int, c.Size()), make([]int, c.Size())
	for r, pile := range piles {
		rows[r], values[r] = len(pile), len(pile)*s.Dim
		for _, i := range pile {
			x, y = append(x, s.Row(i)...), append(y, s.Y[i])
		}
	}
	if err := c.Alltoallv(x, values, &s.X, nil); err != nil {
		return err
	}
	return c.Alltoallv(y, rows, &s.Y, nil)
}
