//corpus:run -n 2 bins.json

// The settings travel as JSON, from a pointer that is nil after an error. Then the ranks differ in a length.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type settings struct{ Steps, Bins int }

func parse(path string) (*settings, error) {
	s := &settings{Steps: 5, Bins: 10}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(text, s); err != nil {
		return nil, err
	}
	if s.Steps < 1 || s.Bins < 1 {
		return nil, errors.New("nothing to do")
	}
	return s, nil
}

func run(c *mpi.Comm) (err error) {
	var wire []byte
	if c.Rank() == 0 {
		var s *settings
		if s, err = parse(flag.Arg(0)); err == nil {
			wire, err = json.Marshal(s)
		}
	}
	if err := c.Agree(err); err != nil {
		return err
	}
	var s settings
	if err := c.Bcast(&wire, 0); err != nil {
		return err
	}
	if err := json.Unmarshal(wire, &s); err != nil {
		return err
	}
	for range s.Steps {
		var total []float64
		if c.Rank() == 0 {
			total = make([]float64, s.Bins)
		}
		if err := c.Reduce(make([]float64, len(total)), total, mpi.Sum, 0); err != nil { // BUG: argument
			return err
		}
	}
	return nil
}

func main() {
	flag.Parse()
	mpi.Main(run)
}
