// Package filter is a serial ensemble square-root filter with localization.
package filter

import (
	"math"
	"math/rand/v2"

	"github.com/mpivet/mpivet/runtime/mpi"

	"enkf96/config"
	"enkf96/model"
)

// Filter is one subdomain of the ensemble and of the truth.
type Filter struct {
	Ens, Truth []float64
	Diverged   bool // the same on all filter processes
	comm       *mpi.Comm
	m          *model.Lorenz
	cfg        config.Config
}

func noise(stream, i int) float64 {
	return rand.New(rand.NewPCG(uint64(stream), uint64(i))).NormFloat64()
}

// New spins up the truth and draws the ensemble round it.
func New(c *mpi.Comm, m *model.Lorenz, cfg config.Config) (*Filter, error) {
	f := &Filter{comm: c, m: m, cfg: cfg}
	for i := range m.N {
		f.Truth = append(f.Truth, 4+3*noise(0, m.Off+i))
	}
	if err := m.Advance(f.Truth, 10); err != nil {
		return nil, err
	}
	for e := range cfg.Members {
		for i, x := range f.Truth {
			f.Ens = append(f.Ens, x+noise(1+e, m.Off+i))
		}
	}
	return f, nil
}

func (f *Filter) spread(i int) (mean float64, dev []float64) {
	for e := range f.cfg.Members {
		mean += f.Ens[e*f.m.N+i] / float64(f.cfg.Members)
	}
	for e := range f.cfg.Members {
		dev = append(dev, f.Ens[e*f.m.N+i]-mean)
	}
	return mean, dev
}

// Analyse takes the observations one by one. The owner of each broadcasts its prior.
func (f *Filter) Analyse(cycle int) (float64, error) {
	var sites []int
	for i := range f.m.N {
		if (f.m.Off+i+cycle)%f.cfg.ObsStride == 0 {
			sites = append(sites, i)
		}
		mean, dev := f.spread(i)
		for e, d := range dev {
			f.Ens[e*f.m.N+i] = mean + f.cfg.Inflation*d
		}
	}
	nobs := make([]int, f.comm.Size())
	if err := f.comm.Allgather(len(sites), nobs); err != nil {
		return 0, err
	}
	packet := make([]float64, 2+f.cfg.Members) // place, innovation, deviations
	for owner, n := range nobs {
		for k := range n {
			if owner == f.comm.Rank() {
				i := sites[k]
				mean, dev := f.spread(i)
				y := f.Truth[i] + f.cfg.ObsError*noise(1000+cycle, f.m.Off+i)
				packet = append(append(packet[:0], float64(f.m.Off+i), y-mean), dev...)
			}
			if err := f.comm.Bcast(packet, owner); err != nil {
				return 0, err
			}
			f.update(packet[0], packet[1], packet[2:])
		}
	}
	sq := 0.0
	for i, x := range f.Truth {
		mean, _ := f.spread(i)
		sq += (mean - x) * (mean - x)
	}
	sq, err := mpi.AllreduceValue(f.comm, sq, mpi.Sum)
	rmse := math.Sqrt(sq / float64(f.m.Dim))
	f.Diverged = !(rmse < 10)
	return rmse, err
}

func (f *Filter) update(place, innovation float64, hx []float64) {
	cov := func(a []float64) (s float64) {
		for e := range a {
			s += a[e] * hx[e]
		}
		return s / float64(len(a)-1)
	}
	r := f.cfg.ObsError * f.cfg.ObsError
	total := cov(hx) + r
	for i := range f.m.N {
		d := math.Remainder(float64(f.m.Off+i)-place, float64(f.m.Dim)) / f.cfg.Radius
		_, dev := f.spread(i)
		gain := math.Exp(-d*d) * cov(dev) / total
		for e, h := range hx {
			f.Ens[e*f.m.N+i] += gain * (innovation - h/(1+math.Sqrt(r/total)))
		}
	}
}
