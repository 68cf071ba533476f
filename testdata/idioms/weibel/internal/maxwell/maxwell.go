// Package maxwell advances the fields on a Yee mesh.
package maxwell

import (
	"github.com/mpivet/mpivet/runtime/mpi"

	"weibel/internal/grid"
)

type Fields struct {
	E, B, J grid.Vector

	patch            *grid.Patch
	dx, dt           float64
	guardsE, guardsB *mpi.Exchange
}

// New is collective.
func New(p *grid.Patch, dx, dt float64) (*Fields, error) {
	f := &Fields{E: p.Vector(), B: p.Vector(), J: p.Vector(), patch: p, dx: dx, dt: dt}
	var err error
	if f.guardsE, err = p.PlanGuards(f.E); err != nil {
		return nil, err
	}
	if f.guardsB, err = p.PlanGuards(f.B); err != nil {
		f.guardsE.Free()
		return nil, err
	}
	return f, nil
}

func (f *Fields) Free() {
	f.guardsE.Free()
	f.guardsB.Free()
}

// Refresh fills the guards of both fields.
func (f *Fields) Refresh() error {
	return mpi.WaitAll(f.guardsE.Start(), f.guardsB.Start())
}

func (f *Fields) halfB() {
	c, s := 0.5*f.dt/f.dx, f.patch.Stride()
	ex, ey, ez := f.E[0], f.E[1], f.E[2]
	for k := range f.patch.Cells() {
		f.B[0][k] -= c * (ez[k+1] - ez[k])
		f.B[1][k] += c * (ez[k+s] - ez[k])
		f.B[2][k] -= c * (ey[k+s] - ey[k] - ex[k+1] + ex[k])
	}
}

func (f *Fields) fullE() {
	c, s := f.dt/f.dx, f.patch.Stride()
	bx, by, bz := f.B[0], f.B[1], f.B[2]
	for k := range f.patch.Cells() {
		f.E[0][k] += c*(bz[k]-bz[k-1]) - f.dt*f.J[0][k]
		f.E[1][k] -= c*(bz[k]-bz[k-s]) + f.dt*f.J[1][k]
		f.E[2][k] += c*(by[k]-by[k-s]-bx[k]+bx[k-1]) - f.dt*f.J[2][k]
	}
}

// Advance takes one step with the current in J, and clears J.
func (f *Fields) Advance() error {
	f.halfB()
	// The current is folded while B's guards travel.
	pending := f.guardsB.Start()
	for _, j := range f.J {
		if err := f.patch.Fold(j); err != nil {
			pending.Wait()
			return err
		}
	}
	if _, err := pending.Wait(); err != nil {
		return err
	}
	f.fullE()
	if err := f.guardsE.Run(); err != nil {
		return err
	}
	f.halfB()
	for _, j := range f.J {
		clear(j)
	}
	return f.guardsB.Run()
}

// Energy is that of this patch.
func (f *Fields) Energy(v grid.Vector) (sum float64) {
	for k := range f.patch.Cells() {
		sum += v[0][k]*v[0][k] + v[1][k]*v[1][k] + v[2][k]*v[2][k]
	}
	return 0.5 * sum * f.dx * f.dx
}
