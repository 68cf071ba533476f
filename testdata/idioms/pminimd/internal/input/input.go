// Package input reads the positional input deck. Each line begins with its
// values; the rest of the line is a comment.
package input

import (
	"bufio"
	"fmt"
	"os"
)

// In holds the deck.
type In struct {
	Units, DataFile, ForceType string
	Epsilon, Sigma             float64
	Nx, Ny, Nz                 int
	Ntimes                     int
	Dt, TRequest, Rho          float64
	NeighEvery                 int
	ForceCut, NeighCut         float64
	ThermoNstat                int
}

// Read parses the deck at path. Every rank calls it.
func Read(path string) (*In, error) {
	fp, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer fp.Close()

	sc := bufio.NewScanner(fp)
	lineno := 0
	line := func(dst ...any) {
		if err != nil {
			return
		}
		lineno++
		if !sc.Scan() {
			err = fmt.Errorf("%s ends before line %d", path, lineno)
		} else if _, e := fmt.Sscan(sc.Text(), dst...); e != nil {
			err = fmt.Errorf("%s:%d: %w", path, lineno, e)
		}
	}

	in := new(In)
	line() // title
	line()
	line(&in.Units)
	line(&in.DataFile)
	line(&in.ForceType)
	line(&in.Epsilon, &in.Sigma)
	line(&in.Nx, &in.Ny, &in.Nz)
	line(&in.Ntimes)
	line(&in.Dt)
	line(&in.TRequest)
	line(&in.Rho)
	line(&in.NeighEvery)
	line(&in.ForceCut, &in.NeighCut)
	line(&in.ThermoNstat)
	if err != nil {
		return nil, err
	}
	in.NeighCut += in.ForceCut

	switch {
	case in.Units != "lj" || in.ForceType != "lj" || in.DataFile != "none":
		return nil, fmt.Errorf("%s: only lj units and forces on a lattice are supported", path)
	case in.NeighEvery < 1:
		return nil, fmt.Errorf("%s: reneighboring interval must be positive", path)
	case min(in.Nx, in.Ny, in.Nz) < 1 || in.Rho <= 0:
		return nil, fmt.Errorf("%s: empty box", path)
	}
	return in, nil
}
