package solve

import (
	"errors"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"seepage/internal/fem"
)

// A PC approximates the inverse. Both methods are collective.
type PC interface {
	SetUp(*fem.Operator) error
	Apply(z, r []float64) error
}

func newPC(name string) (PC, error) {
	switch name {
	case "jacobi":
		return &jacobi{}, nil
	case "coarse":
		return &coarse{}, nil
	}
	return nil, fmt.Errorf("unknown pc_type %q", name)
}

type jacobi struct{ diagonal []float64 }

func (j *jacobi) SetUp(op *fem.Operator) (err error) {
	if j.diagonal, err = op.Diagonal(); err != nil {
		return err
	}
	if floats.Min(j.diagonal) <= 0 {
		err = errors.New("the diagonal is not positive")
	}
	return op.Mesh.Comm.Agree(err)
}

func (j *jacobi) Apply(z, r []float64) error {
	floats.DivTo(z, r, j.diagonal)
	return nil
}

// coarse adds one unknown for each part to Jacobi. The last rank has the
// fewest triangles, so it keeps the factors.
type coarse struct {
	jacobi
	comm     *mpi.Comm
	keeper   int
	factors  mat.Cholesky
	rhs, sol []float64
}

func (c *coarse) SetUp(op *fem.Operator) error {
	if err := c.jacobi.SetUp(op); err != nil {
		return err
	}
	c.comm = op.Mesh.Comm
	n := c.comm.Size()
	c.keeper = n - 1
	mine, err := op.CoarseRows()
	if err != nil {
		return err
	}
	var sum []float64
	if c.comm.Rank() == c.keeper {
		sum, c.rhs, c.sol = make([]float64, n*n), make([]float64, n), make([]float64, n)
	}
	if err := c.comm.Reduce(mine, sum, mpi.Sum, c.keeper); err != nil {
		return err
	}
	if c.comm.Rank() == c.keeper && !c.factors.Factorize(mat.NewSymDense(n, sum)) {
		err = errors.New("the coarse matrix is not positive definite")
	}
	return c.comm.Agree(err)
}

func (c *coarse) Apply(z, r []float64) error {
	if err := c.comm.Gather(floats.Sum(r), c.rhs, c.keeper); err != nil {
		return err
	}
	if c.comm.Rank() == c.keeper {
		// The only error is a warning about the condition number.
		_ = c.factors.SolveVecTo(mat.NewVecDense(len(c.sol), c.sol), mat.NewVecDense(len(c.rhs), c.rhs))
	}
	var lift float64
	req := c.comm.Iscatter(c.sol, &lift, c.keeper)
	floats.DivTo(z, r, c.diagonal)
	if _, err := req.Wait(); err != nil {
		return err
	}
	floats.AddConst(lift, z)
	return nil
}
