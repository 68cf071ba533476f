package md

import (
	"fmt"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const (
	timeTotal = iota
	timeComm
	timeForce
	timeNeigh
	timeN
)

type timer struct {
	array       [timeN]float64
	start, prev time.Time
}

func (t *timer) stamp(which int) {
	now := time.Now()
	t.array[which] += now.Sub(t.prev).Seconds()
	t.prev = now
}

func (t *timer) barrierStart(c *mpi.Comm) error {
	err := c.Barrier()
	t.start, t.prev = time.Now(), time.Now()
	return err
}

func (t *timer) barrierStop(c *mpi.Comm) error {
	err := c.Barrier()
	t.array[timeTotal] = time.Since(t.start).Seconds()
	return err
}

func (s *Sim) temperature() (float64, error) {
	var t float64
	for _, v := range s.Atom.V {
		t += v[0]*v[0] + v[1]*v[1] + v[2]*v[2]
	}
	t, err := mpi.AllreduceValue(s.World, t, mpi.Sum)
	return t / float64(3*s.Atom.Natoms-3), err
}

// thermo prints temperature, energy and pressure.
func (s *Sim) thermo(step int) error {
	t, err := s.temperature()
	if err != nil {
		return err
	}
	sums := [2]float64{s.engVdwl, s.virial}
	if err := s.World.Allreduce(mpi.InPlace, &sums, mpi.Sum); err != nil {
		return err
	}
	if s.World.Rank() == 0 {
		prd, n := s.Atom.Box.Prd, float64(s.Atom.Natoms)
		p := (t*(3*n-3) + sums[1]) / (3 * prd[0] * prd[1] * prd[2])
		fmt.Printf("%d %e %e %e\n", step, t, sums[0]/n, p)
	}
	return nil
}

// stats prints the mean, the extremes and a histogram of one value per rank.
func stats(c *mpi.Comm, label string, value float64, nhisto int) error {
	sum, err := mpi.AllreduceValue(c, value, mpi.Sum)
	if err != nil {
		return err
	}
	lo, err := mpi.AllreduceValue(c, value, mpi.Min)
	if err != nil {
		return err
	}
	hi, err := mpi.AllreduceValue(c, value, mpi.Max)
	if err != nil {
		return err
	}
	mine, histo := make([]int, nhisto), make([]int, nhisto)
	m := 0
	if hi > lo {
		m = min(int((value-lo)/(hi-lo)*float64(nhisto)), nhisto-1)
	}
	mine[m]++
	if err := c.Reduce(mine, histo, mpi.Sum, 0); err != nil {
		return err
	}
	if c.Rank() == 0 {
		fmt.Printf("# %-7s %.4g ave %.4g max %.4g min %v\n", label, sum/float64(c.Size()), hi, lo, histo)
	}
	return nil
}

// Output prints the timing and load-balance report.
func (s *Sim) Output() error {
	for i, label := range []string{"Total", "Comm", "Force", "Neigh"} {
		if err := stats(s.World, label, s.timer.array[i], 10); err != nil {
			return err
		}
	}
	if err := stats(s.World, "Nlocal", float64(s.Atom.Nlocal), 10); err != nil {
		return err
	}
	return stats(s.World, "Nghost", float64(s.Atom.Nghost), 10)
}
