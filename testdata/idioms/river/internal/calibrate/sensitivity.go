package calibrate

import (
	"fmt"
	"io"

	"github.com/mpivet/mpivet/runtime/mpi"

	"river/internal/hydro"
)

var names = [hydro.NumParams]string{"capacity", "shape", "quick", "slow", "celerity"}

// Sensitivity is the efficiency lost when each parameter moves by a twentieth
// of its range. The teams share the parameters out. It is collective.
func (s *Search) Sensitivity(best Candidate) (hydro.Params, error) {
	var loss hydro.Params
	leader := 0
	if s.Team.Rank() == 0 {
		leader = 1
	}
	teams, err := mpi.AllreduceValue(s.World, leader, mpi.Sum)
	if err != nil {
		return loss, err
	}

	index := 0
	if err := s.World.Exscan(leader, &index, mpi.Sum); err != nil {
		return loss, err
	}

	if err := s.Team.Bcast(&index, 0); err != nil {
		return loss, err
	}

	for i := index; i < len(loss); i += teams {
		p := best.Params
		step := (hydro.Upper[i] - hydro.Lower[i]) / 20
		if p[i]+step > hydro.Upper[i] {
			step = -step
		}
		p[i] += step
		moved, err := s.try(p)
		if err != nil {
			return loss, err
		}

		if leader == 1 {
			loss[i] = best.Score - moved.Score
		}
	}

	err = s.World.Allreduce(&loss, &loss, mpi.Sum)
	return loss, err
}

// PrintSensitivity lists the losses by name.
func PrintSensitivity(w io.Writer, loss hydro.Params) {
	for i, name := range names {
		fmt.Fprintf(w, "%-9s %+.5f\n", name, loss[i])
	}
}
