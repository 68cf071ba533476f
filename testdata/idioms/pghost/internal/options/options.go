// Package options parses the command line on the root and shares the result.
package options

import (
	"errors"
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Root is the rank that parses and prints.
const Root = 0

// Method is a way to exchange boundaries.
type Method int

const (
	BSPMA      Method = 10 + iota // bulk synchronous, with message aggregation
	SVAF                          // single variable, aggregated faces
	Persistent                    // one planned exchange for all variables
)

// Set implements flag.Value.
func (m *Method) Set(s string) error {
	for _, c := range []Method{BSPMA, SVAF, Persistent} {
		if s == c.String() {
			*m = c
			return nil
		}
	}
	return errors.New("want bspma, svaf or persistent")
}

func (m Method) String() string {
	switch m {
	case BSPMA:
		return "bspma"
	case SVAF:
		return "svaf"
	case Persistent:
		return "persistent"
	}
	return "unknown"
}

// Params is flat, so that it travels in one broadcast.
type Params struct {
	N, NP                         [3]int
	NumVars, NumSpikes, NumTsteps int
	PercentSum, ReportDiffusion   int
	Method                        Method
	ErrorTol                      float64
	ReportPerf, Help              bool
}

func parse(args []string, numpes int) (Params, error) {
	p := Params{Method: BSPMA}
	fs := flag.NewFlagSet("pghost", flag.ContinueOnError)
	for d, axis := range []string{"x", "y", "z"} {
		fs.IntVar(&p.N[d], "n"+axis, 10, "cells per rank in "+axis)
		fs.IntVar(&p.NP[d], "np"+axis, 0, "ranks in "+axis+" (0 chooses)")
	}
	fs.IntVar(&p.NumVars, "num_vars", 4, "number of variables")
	fs.IntVar(&p.NumSpikes, "num_spikes", 2, "number of heat spikes")
	fs.IntVar(&p.NumTsteps, "num_tsteps", 15, "time steps per spike")
	fs.IntVar(&p.PercentSum, "percent_sum", 50, "share of the variables summed on each step")
	fs.IntVar(&p.ReportDiffusion, "report_diffusion", 5, "print the error every so many steps")
	fs.Var(&p.Method, "comm_method", "bspma, svaf or persistent")
	fs.Float64Var(&p.ErrorTol, "error_tol", 1e-8, "tolerated loss of heat")
	fs.BoolVar(&p.ReportPerf, "report_perf", true, "print the performance report")
	if err := fs.Parse(args); errors.Is(err, flag.ErrHelp) {
		return Params{Help: true}, nil
	} else if err != nil {
		return p, err
	}
	if min(p.N[0], p.N[1], p.N[2], p.NumVars) < 1 {
		return p, errors.New("sizes must be positive")
	}
	np, err := mpi.Dims(numpes, p.NP[:]...)
	if err != nil {
		return p, fmt.Errorf("process grid: %w", err)
	}
	p.NP = [3]int(np)
	return p, nil
}

// Get returns the same parameters, or an error, on all ranks.
func Get(c *mpi.Comm, args []string) (Params, error) {
	var p Params
	var err error
	if c.Rank() == Root {
		p, err = parse(args, c.Size())
	}
	if err := c.Agree(err); err != nil {
		return p, err
	}
	err = c.Bcast(&p, Root)
	return p, err
}
