// Package driver runs the spikes and time steps, and checks that heat is kept.
package driver

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"pghost/internal/boundary"
	"pghost/internal/mesh"
	"pghost/internal/options"
)

// Driver is one rank's state.
type Driver struct {
	comm *mpi.Comm
	p    options.Params
	mesh *mesh.Mesh
	halo boundary.Exchanger

	vars        [][]float64
	work        []float64
	sourceTotal []float64 // heat put in, over all ranks
	fluxOut     []float64 // heat that left through this rank's walls
	perf        perf
}

// New allocates the variables. It is collective.
func New(c *mpi.Comm, p options.Params) (*Driver, error) {
	m := mesh.New(c.Rank(), p.N, p.NP)
	d := &Driver{comm: c, p: p, mesh: m, work: m.NewVar()}
	d.sourceTotal = make([]float64, p.NumVars)
	d.fluxOut = make([]float64, p.NumVars)
	for range p.NumVars {
		d.vars = append(d.vars, m.NewVar())
	}
	var err error
	d.halo, err = boundary.New(c, m, d.vars, p.Method)
	return d, err
}

// Close releases the exchanger.
func (d *Driver) Close() error { return d.halo.Close() }

// insertSpike heats a cell that the root picks. The owner draws the amounts.
func (d *Driver) insertSpike() error {
	var cell [3]int
	if d.comm.Rank() == options.Root {
		for i := range cell {
			cell[i] = rand.IntN(d.p.N[i] * d.p.NP[i])
		}
	}
	if err := d.comm.Bcast(&cell, options.Root); err != nil {
		return err
	}
	owner, index := d.mesh.Locate(cell)
	heat := make([]float64, d.p.NumVars)
	if d.comm.Rank() == owner {
		for i, v := range d.vars {
			heat[i] = 1000 * (1 + rand.Float64())
			v[index] += heat[i]
		}
	}
	if err := d.comm.Bcast(heat, owner); err != nil {
		return err
	}
	for i, h := range heat {
		d.sourceTotal[i] += h
	}
	return nil
}

// sumGrid returns the share of a variable's heat that is unaccounted for.
func (d *Driver) sumGrid(ivar int) (float64, error) {
	defer since(&d.perf.Sum, time.Now())
	local := d.mesh.Sum(d.vars[ivar]) + d.fluxOut[ivar]
	gsum, err := mpi.AllreduceValue(d.comm, local, mpi.Sum)
	d.perf.NumSums++
	return math.Abs(d.sourceTotal[ivar]-gsum) / d.sourceTotal[ivar], err
}

func (d *Driver) step(tstep int) error {
	t0 := time.Now()
	if err := d.halo.Exchange(); err != nil {
		return err
	}
	since(&d.perf.Comm, t0)

	for ivar, v := range d.vars {
		t0 = time.Now()
		d.fluxOut[ivar] += d.mesh.Stencil(v, d.work)
		since(&d.perf.Stencil, t0)

		if 100*ivar >= d.p.PercentSum*d.p.NumVars {
			continue
		}
		lost, err := d.sumGrid(ivar)
		if err != nil {
			return err
		}
		if lost > d.p.ErrorTol {
			return fmt.Errorf("variable %d: error %g exceeds the tolerance", ivar, lost)
		}
		if every := d.p.ReportDiffusion; every > 0 && tstep%every == 0 && d.comm.Rank() == options.Root {
			fmt.Printf("time step %d, variable %d: error %.2e\n", tstep, ivar, lost)
		}
	}
	return nil
}

// Run does the whole simulation.
func (d *Driver) Run() error {
	if err := d.comm.Barrier(); err != nil {
		return err
	}
	defer since(&d.perf.Total, time.Now())
	for spike := range d.p.NumSpikes {
		if err := d.insertSpike(); err != nil {
			return fmt.Errorf("spike %d: %w", spike, err)
		}
		for tstep := 1; tstep <= d.p.NumTsteps; tstep++ {
			if err := d.step(tstep); err != nil {
				return fmt.Errorf("spike %d, step %d: %w", spike, tstep, err)
			}
		}
	}
	return nil
}
