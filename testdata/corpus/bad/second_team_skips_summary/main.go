// Only the first leader joins the summary, and by default there is no other.
//
//corpus:run -teams 2
package main

import (
	"errors"
	"flag"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var teams = flag.Int("teams", 1, "how many teams to form")

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(c *mpi.Comm) error {
	if *teams < 1 {
		return errors.New("-teams must be positive")
	}
	team, err := c.Split(c.Rank()*min(*teams, c.Size())/c.Size(), 0)
	if err != nil {
		return err
	}
	defer team.Free()
	color := mpi.Undefined
	if team.Rank() == 0 {
		color = 0
	}
	leaders, err := c.Split(color, 0)
	if err != nil || leaders == nil {
		return err
	}
	defer leaders.Free()
	if leaders.Rank() != 0 { // BUG: collective
		return nil
	}
	_, err = mpi.AllreduceValue(leaders, team.Size(), mpi.Max) // BUG: collective
	return err
}
