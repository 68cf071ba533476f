// Package plan reads a list of stages and sends it down a binary tree.
package plan

import (
	"bytes"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type Stage struct {
	Kind string
	Args map[string]float64
}

type Plan struct {
	Title   string
	Bins    int
	Stages  []Stage
	Failure string `json:"-"` // why the root has no plan
}

// Kinds are the stages that there are.
var Kinds = map[string]func(*mpi.Comm, []float64, map[string]float64) error{
	"scale": func(_ *mpi.Comm, x []float64, args map[string]float64) error {
		for i := range x {
			x[i] *= args["by"]
		}
		return nil
	},
	"cumulate": func(c *mpi.Comm, x []float64, _ map[string]float64) error {
		return c.Scan(x, x, mpi.Sum)
	},
	"adopt": func(c *mpi.Comm, x []float64, args map[string]float64) error {
		return c.Bcast(x, int(math.Round(args["where"]*float64(c.Size()-1))))
	},
	"normalize": func(c *mpi.Comm, x []float64, _ map[string]float64) error {
		top, err := mpi.AllreduceValue(c, slices.Max(x), mpi.Max)
		if err != nil || top == 0 {
			return err
		}
		for i := range x {
			x[i] /= top
		}
		return nil
	},
}

func (p *Plan) read(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, p); err != nil {
		return err
	}
	if p.Bins < 1 {
		return errors.New("no bins")
	}
	for _, s := range p.Stages {
		if w := s.Args["where"]; Kinds[s.Kind] == nil || w < 0 || w > 1 {
			return fmt.Errorf("bad stage %v", s)
		}
	}
	return nil
}

func Share(c *mpi.Comm, path string) (*Plan, error) {
	var wire []byte
	if c.Rank() == 0 {
		var p Plan
		if err := p.read(path); err != nil {
			p = Plan{Failure: err.Error()}
		}
		var b bytes.Buffer
		if err := gob.NewEncoder(&b).Encode(p); err != nil {
			return nil, err
		}
		wire = b.Bytes()
	} else {
		parent := (c.Rank() - 1) / 2
		st, err := c.Probe(parent, mpi.AnyTag)
		if err != nil {
			return nil, err
		}
		wire = make([]byte, st.Count)
		if _, err := c.Recv(wire, st.Source, st.Tag); err != nil {
			return nil, err
		}
	}
	var reqs []*mpi.Request
	for child := 2*c.Rank() + 1; child < min(2*c.Rank()+3, c.Size()); child++ {
		reqs = append(reqs, c.Isend(wire, child, child))
	}
	p := new(Plan)
	err := gob.NewDecoder(bytes.NewReader(wire)).Decode(p)
	if err := errors.Join(err, mpi.WaitAll(reqs...)); err != nil {
		return nil, err
	}
	if p.Failure != "" {
		return nil, errors.New(p.Failure)
	}
	return p, nil
}
