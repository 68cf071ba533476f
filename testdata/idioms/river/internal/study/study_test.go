package study

import (
	"io"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestTeams(t *testing.T) {
	for _, teams := range []int{1, 2} {
		o := Defaults()
		o.Teams = teams
		o.Search.Rounds = 3
		mpitest.Run(t, 3, func(world *mpi.Comm) error {
			return Run(world, o, io.Discard)
		})
	}

}
