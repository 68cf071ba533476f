package mpifile_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

// stored was written by the first release of this package, on amd64. It must never be written again.
const stored = "testdata/first-release.bin"

type particle struct {
	ID       int32
	Charge   float32
	Position [2]float64
}

// A sample is one rank's part of the file that docs/files.md describes.
type sample struct {
	step               []int64
	field              []float64
	shape, start, size []int
	particles          []particle
}

func newSample(c *mpi.Comm) (s sample) {
	if c.Rank() == 0 {
		s.step = []int64{1200}
	}
	first, columns := share(6, c.Rank(), c.Size())
	s.shape, s.start, s.size = []int{4, 6}, []int{0, first}, []int{4, columns}
	for row := range 4 {
		for column := range columns {
			s.field = append(s.field, float64(6*row+first+column)/4)
		}
	}
	first, count := share(5, c.Rank(), c.Size())
	for i := first; i < first+count; i++ {
		s.particles = append(s.particles, particle{int32(i), -1.5, [2]float64{float64(i), float64(i * i)}})
	}
	return s
}

func writeSample(t *testing.T, ranks int) (path string) {
	path = filepath.Join(t.TempDir(), "state.bin")
	mpitest.Run(t, ranks, func(c *mpi.Comm) error {
		s := newSample(c)
		return with(c, mpifile.Create, path, func(f *mpifile.File) error {
			return errors.Join(f.WriteOrdered(s.step), f.WriteBlock(s.field, s.shape, s.start, s.size), f.WriteOrdered(s.particles))
		})
	})
	return path
}

func wantSample(t *testing.T, ranks int, path string) {
	mpitest.Run(t, ranks, func(c *mpi.Comm) error {
		s := newSample(c)
		step, field, particles := make([]int64, len(s.step)), make([]float64, len(s.field)), make([]particle, len(s.particles))
		err := with(c, mpifile.Open, path, func(f *mpifile.File) error {
			return errors.Join(f.ReadOrdered(step), f.ReadBlock(field, s.shape, s.start, s.size), f.ReadOrdered(particles))
		})
		if !slices.Equal(step, s.step) || !slices.Equal(field, s.field) || !slices.Equal(particles, s.particles) {
			t.Errorf("rank %d of %d read %v %v %v, want %v", c.Rank(), ranks, step, field, particles, s)
		}
		return err
	})
}

func TestStoredFormat(t *testing.T) {
	want, err := os.ReadFile(stored)
	if err != nil {
		t.Fatal(err)
	}
	for _, ranks := range []int{1, 3, 7} {
		wantSample(t, ranks, stored)
		wantOnly(t, writeSample(t, ranks), want)
	}
}
