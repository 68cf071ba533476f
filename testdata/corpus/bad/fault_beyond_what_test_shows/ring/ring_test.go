package ring

import (
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestPass(t *testing.T) {
	mpitest.Run(t, 2, func(c *mpi.Comm) error { return New(c).Pass(1) })
}
