// Package solve has the Krylov methods and their preconditioners.
package solve

import (
	"fmt"
	"math"

	"github.com/mpivet/mpivet/runtime/mpi"
	"gonum.org/v1/gonum/floats"

	"seepage/internal/fem"
	"seepage/internal/options"
)

type Reason int

const (
	Iterating Reason = iota
	Converged
	TooManyIterations
	NotANumber
)

func (r Reason) String() string {
	return [...]string{"iterating", "converged", "too many iterations", "not a number"}[r]
}

type method func(k *KSP, x, r []float64) error

var methods = map[string]method{"cg": (*KSP).cg, "pipecg": (*KSP).pipeCG}

type KSP struct {
	Iterations int
	Reason     Reason

	comm         *mpi.Comm
	op           *fem.Operator
	pc           PC
	iterate      method
	rtol, target float64
	maxIt        int
	monitor      bool
	sayWhy       bool
}

// FromOptions is collective.
func FromOptions(op *fem.Operator, db *options.DB) (k *KSP, err error) {
	k = &KSP{
		comm: op.Mesh.Comm, op: op,
		rtol: db.Real("ksp_rtol", 1e-6), maxIt: db.Int("ksp_max_it", 2000),
		monitor: db.Bool("ksp_monitor"), sayWhy: db.Bool("ksp_converged_reason"),
	}
	name := db.String("ksp_type", "cg")
	if k.iterate = methods[name]; k.iterate == nil {
		return nil, fmt.Errorf("unknown ksp_type %q", name)
	}
	if k.pc, err = newPC(db.String("pc_type", "jacobi")); err != nil {
		return nil, err
	}
	return k, k.pc.SetUp(op)
}

func (k *KSP) dot(a, b []float64) (float64, error) {
	return mpi.AllreduceValue(k.comm, floats.Dot(a, b), mpi.Sum)
}

func (k *KSP) residual(x, b []float64) ([]float64, error) {
	r := make([]float64, len(x))
	if err := k.op.Mult(r, x); err != nil {
		return nil, err
	}
	return floats.SubTo(r, b, r), nil
}

// stop judges the square of the residual's norm.
func (k *KSP) stop(rr float64) bool {
	norm := math.Sqrt(rr)
	if k.monitor && k.comm.Rank() == 0 {
		fmt.Printf("%5d residual %.6e\n", k.Iterations, norm)
	}
	switch {
	case math.IsNaN(norm):
		k.Reason = NotANumber
	case norm <= k.target:
		k.Reason = Converged
	case k.Iterations >= k.maxIt:
		k.Reason = TooManyIterations
	}
	return k.Reason != Iterating
}

// Solve improves x. It is collective.
func (k *KSP) Solve(x, b []float64) error {
	bb, err := k.dot(b, b)
	if err != nil {
		return err
	}
	k.Iterations, k.Reason, k.target = 0, Iterating, k.rtol*math.Sqrt(bb)
	r, err := k.residual(x, b)
	if err != nil {
		return err
	}
	if err := k.iterate(k, x, r); err != nil {
		return err
	}
	if k.sayWhy {
		return k.explain(x, b)
	}
	return nil
}

func (k *KSP) explain(x, b []float64) error {
	r, err := k.residual(x, b)
	if err != nil {
		return err
	}
	rr, err := k.dot(r, r)
	if err == nil && k.comm.Rank() == 0 {
		fmt.Printf("  %v after %d iterations, true residual %.2e\n", k.Reason, k.Iterations, math.Sqrt(rr))
	}
	return err
}

// aypx sets y to x + a y.
func aypx(y []float64, a float64, x []float64) { floats.AddScaledTo(y, x, a, y) }

func (k *KSP) cg(x, r []float64) error {
	work := func() []float64 { return make([]float64, len(x)) }
	z, p, q := work(), work(), work()
	for old := 1.0; ; k.Iterations++ {
		if err := k.pc.Apply(z, r); err != nil {
			return err
		}
		sums := []float64{floats.Dot(r, z), floats.Dot(r, r)}
		if err := k.comm.Allreduce(sums, sums, mpi.Sum); err != nil {
			return err
		}
		if k.stop(sums[1]) {
			return nil
		}
		aypx(p, sums[0]/old, z)
		old = sums[0]
		if err := k.op.Mult(q, p); err != nil {
			return err
		}
		pq, err := k.dot(p, q)
		if err != nil {
			return err
		}
		floats.AddScaled(x, old/pq, p)
		floats.AddScaled(r, -old/pq, q)
	}
}

// both sets u to M r and w to A u.
func (k *KSP) both(w, u, r []float64) error {
	if err := k.pc.Apply(u, r); err != nil {
		return err
	}
	return k.op.Mult(w, u)
}

// pipeCG is the method of Ghysels and Vanroose, with one hidden reduction in each iteration.
func (k *KSP) pipeCG(x, r []float64) error {
	work := func() []float64 { return make([]float64, len(x)) }
	u, w, m, n := work(), work(), work(), work()
	z, q, s, p := work(), work(), work(), work()
	if err := k.both(w, u, r); err != nil {
		return err
	}
	var alpha, old float64
	for ; ; k.Iterations++ {
		local := [3]float64{floats.Dot(r, u), floats.Dot(w, u), floats.Dot(r, r)}
		var global [3]float64
		req := k.comm.Iallreduce(&local, &global, mpi.Sum)
		workErr := k.both(n, m, w)
		if _, err := req.Wait(); err != nil {
			return err
		}
		if workErr != nil || k.stop(global[2]) {
			return workErr
		}
		gamma, delta, beta := global[0], global[1], 0.0
		if k.Iterations > 0 {
			beta = gamma / old
			delta -= beta * gamma / alpha
		}
		alpha, old = gamma/delta, gamma
		aypx(z, beta, n)
		aypx(q, beta, m)
		aypx(s, beta, w)
		aypx(p, beta, u)
		floats.AddScaled(x, alpha, p)
		floats.AddScaled(r, -alpha, s)
		floats.AddScaled(u, -alpha, q)
		floats.AddScaled(w, -alpha, z)
	}
}
