// Package wave advances the velocity-stress equations on a staggered grid.
package wave

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"

	"tremor/internal/earth"
	"tremor/internal/grid"
)

const (
	c1 = 9.0 / 8
	c2 = -1.0 / 24

	spongeCells = 10
	blowUp      = 1e6
)

var ErrUnstable = errors.New("the wave field has blown up")

type Field struct {
	Vx, Vz        []float32
	Sxx, Szz, Sxz []float32
	Dt            float64
	Busy          time.Duration // spent in the kernels

	g                *grid.Grid
	m                *earth.Medium
	damp             []float32
	core, rim        []int
	velocity, stress *mpi.Exchange
}

// New is collective, as are Step, Check and Snapshot.
func New(g *grid.Grid, m *earth.Medium) (*Field, error) {
	f := &Field{
		Vx: g.NewField(), Vz: g.NewField(),
		Sxx: g.NewField(), Szz: g.NewField(), Sxz: g.NewField(),
		Dt: m.TimeStep(g.H),
		g:  g, m: m, damp: earth.Sponge(g, spongeCells),
	}
	f.core, f.rim = g.Zones()
	var err error
	if f.velocity, err = g.Halo(f.Vx, f.Vz); err != nil {
		return nil, err
	}
	if f.stress, err = g.Halo(f.Sxx, f.Szz, f.Sxz); err != nil {
		f.velocity.Free()
		return nil, err
	}
	return f, nil
}

func (f *Field) Close() error { return errors.Join(f.velocity.Free(), f.stress.Free()) }

// Reset puts the ground at rest for the next shot.
func (f *Field) Reset() {
	for _, a := range [][]float32{f.Vx, f.Vz, f.Sxx, f.Szz, f.Sxz} {
		clear(a)
	}
}

func ahead(a []float32, k, s int) float32  { return c1*(a[k+s]-a[k]) + c2*(a[k+2*s]-a[k-s]) }
func behind(a []float32, k, s int) float32 { return c1*(a[k]-a[k-s]) + c2*(a[k+s]-a[k-2*s]) }

func (f *Field) accelerate(cells []int) {
	defer f.charge(time.Now())
	r, w := float32(f.Dt/f.g.H), f.g.Stride()
	for _, k := range cells {
		b := r * f.m.Buoyancy[k]
		f.Vx[k] = f.damp[k] * (f.Vx[k] + b*(ahead(f.Sxx, k, 1)+behind(f.Sxz, k, w)))
		f.Vz[k] = f.damp[k] * (f.Vz[k] + b*(behind(f.Sxz, k, 1)+ahead(f.Szz, k, w)))
	}
}

func (f *Field) strain(cells []int) {
	defer f.charge(time.Now())
	r, w := float32(f.Dt/f.g.H), f.g.Stride()
	for _, k := range cells {
		exx, ezz := behind(f.Vx, k, 1), behind(f.Vz, k, w)
		l, mu := r*f.m.Lambda[k], r*f.m.Mu[k]
		f.Sxx[k] = f.damp[k] * (f.Sxx[k] + l*(exx+ezz) + 2*mu*exx)
		f.Szz[k] = f.damp[k] * (f.Szz[k] + l*(exx+ezz) + 2*mu*ezz)
		f.Sxz[k] = f.damp[k] * (f.Sxz[k] + mu*(ahead(f.Vx, k, w)+ahead(f.Vz, k, 1)))
	}
}

func (f *Field) charge(since time.Time) { f.Busy += time.Since(since) }

// Explode adds pressure at a position, on the rank that owns it.
func (f *Field) Explode(x, z, amount float64) {
	if k, mine := f.g.Locate(x, z); mine {
		f.Sxx[k] += float32(amount)
		f.Szz[k] += float32(amount)
	}
}

// Step advances by Dt. The core is computed while the ghosts travel.
func (f *Field) Step() error {
	req := f.stress.Start()
	f.accelerate(f.core)
	if _, err := req.Wait(); err != nil {
		return fmt.Errorf("stress halo: %w", err)
	}
	f.accelerate(f.rim)

	req = f.velocity.Start()
	f.strain(f.core)
	if _, err := req.Wait(); err != nil {
		return fmt.Errorf("velocity halo: %w", err)
	}
	f.strain(f.rim)
	return nil
}

// Illuminate adds each own cell's kinetic energy to a patch.
func (f *Field) Illuminate(patch []float64) {
	for n, k := range f.g.Cells() {
		vx, vz := float64(f.Vx[k]), float64(f.Vz[k])
		patch[n] += 0.5 * (vx*vx + vz*vz) / float64(f.m.Buoyancy[k])
	}
}

// Check returns the greatest particle speed anywhere.
func (f *Field) Check() (float64, error) {
	var local float64
	for _, k := range f.g.Cells() {
		local = max(local, math.Hypot(float64(f.Vx[k]), float64(f.Vz[k])))
	}
	var peak float64
	if err := f.g.Cart.Allreduce(local, &peak, mpi.Max); err != nil {
		return 0, err
	}
	if !(peak < blowUp) {
		return peak, ErrUnstable
	}
	return peak, nil
}

// Snapshot writes both components of the velocity to one file.
func (f *Field) Snapshot(path string) error {
	g := f.g
	file, err := mpifile.Create(g.Cart.Comm, path)
	if err != nil {
		return err
	}
	shape, start, size := []int{g.GZ, g.GX}, []int{g.Z0, g.X0}, []int{g.NZ, g.NX}
	for _, v := range [][]float32{f.Vx, f.Vz} {
		if err := file.WriteBlock(g.Interior(v), shape, start, size); err != nil {
			file.Close()
			return err
		}
	}
	return file.Close()
}
