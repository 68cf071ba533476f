// Package deck reads the keyword input.
package deck

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Master is the rank that reads and writes.
const Master = 0

type Shape int32

const (
	Square Shape = iota
	Ell
)

type Preconditioner int32

const (
	Jacobi Preconditioner = iota
	Chebyshev
)

type Limits struct {
	Tolerance  float64
	Iterations int
}

type Response struct {
	From, To, Damping, X, Y float64
	Points                  int
}

// Control is the part of the deck that every rank needs. It is flat.
type Control struct {
	Tension       float64
	Modes         int
	Eigen, Linear Limits
	Precond       Preconditioner
	Response      Response
}

// Patch is a disc of another density.
type Patch struct{ X, Y, Radius, Density float64 }

// Geometry is needed only where the mesh is made.
type Geometry struct {
	Shape         Shape
	Divisions     int
	Size, Density float64
	Patches       []Patch
}

type Deck struct {
	Control
	Geometry
}

// card is one line's parameters. It remembers the first that it could not read.
type card struct {
	values map[string]string
	err    error
}

func (c *card) real(name string) float64 {
	v, err := strconv.ParseFloat(c.values[name], 64)
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%s needs a number", name)
	}
	return v
}

func (c *card) count(name string) int { return int(c.real(name)) }

func (c *card) limits() Limits { return Limits{c.real("TOLERANCE"), c.count("ITERATIONS")} }

func (d *Deck) apply(keyword string, c *card) error {
	switch keyword {
	case "*MESH":
		d.Divisions, d.Size = c.count("DIVISIONS"), c.real("SIZE")
		if c.values["SHAPE"] == "L" {
			d.Shape = Ell
		}
	case "*MATERIAL":
		d.Tension, d.Density = c.real("TENSION"), c.real("DENSITY")
	case "*PATCH":
		d.Patches = append(d.Patches, Patch{c.real("X"), c.real("Y"), c.real("RADIUS"), c.real("DENSITY")})
	case "*FREQUENCY":
		d.Modes, d.Eigen = c.count("MODES"), c.limits()
	case "*SOLVER":
		d.Linear = c.limits()
		if c.values["PRECONDITIONER"] == "CHEBYSHEV" {
			d.Precond = Chebyshev
		}
	case "*RESPONSE":
		d.Response = Response{c.real("FROM"), c.real("TO"), c.real("DAMPING"), c.real("X"), c.real("Y"), c.count("POINTS")}
	default:
		return fmt.Errorf("unknown keyword %s", keyword)
	}
	return c.err
}

func (d *Deck) read(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	d.Linear = Limits{1e-9, 1000}
	for n, line := range strings.Split(strings.ToUpper(string(text)), "\n") {
		line = strings.Join(strings.Fields(line), "")
		if line == "" || strings.HasPrefix(line, "**") {
			continue
		}
		words := strings.Split(line, ",")
		c := &card{values: map[string]string{}}
		for _, w := range words[1:] {
			name, value, _ := strings.Cut(w, "=")
			c.values[name] = value
		}
		if err := d.apply(words[0], c); err != nil {
			return fmt.Errorf("%s:%d: %w", path, n+1, err)
		}
	}
	if d.Divisions < 4 || d.Modes < 1 || d.Tension <= 0 || d.Density <= 0 {
		return errors.New("the deck needs *MESH, *MATERIAL and *FREQUENCY")
	}
	return nil
}

// Load is collective. Only the master gets the Geometry.
func Load(c *mpi.Comm, path string) (*Deck, error) {
	d := new(Deck)
	var err error
	if c.Rank() == Master {
		err = d.read(path)
	}
	if err = c.Agree(err); err != nil {
		return nil, err
	}
	if err := c.Bcast(&d.Control, Master); err != nil {
		return nil, err
	}
	return d, nil
}
