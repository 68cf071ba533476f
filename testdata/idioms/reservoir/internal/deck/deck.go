// Package deck reads the keyword input. Units are metres, bars, days and centipoise.
package deck

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Params are the scalar settings of a case.
type Params struct {
	NX, NY     int
	Seed       int
	MaxNewton  int
	Reports    int
	ReportDays float64
	FirstStep  float64
	Porosity   float64
	Perm       float64
	MuW, MuO   float64
	Compress   float64
	P0, Sw0    float64
	Tol        float64
}

// Well is a horizontal well in row J, open from column I0 to I1.
type Well struct {
	I0, I1, J int
	Injector  bool
	BHP       float64
	MaxCut    float64 // a producer is shut above this water cut
}

// Deck is a whole case.
type Deck struct {
	Params
	Wells []Well
}

const builtin = `
DIMENS 30 22
TSTEP 4 20
INJECT 2 5 2 320
PRODUCE 10 26 19 140 0.95
PRODUCE 8 18 5 170 0.30
`

// Load parses the deck on rank 0 and hands it to everybody.
func Load(comm *mpi.Comm, path string) (*Deck, error) {
	d := &Deck{Params: Params{
		Seed: 7, MaxNewton: 7, FirstStep: 20, Porosity: 0.2, Perm: 150,
		MuW: 0.5, MuO: 3, Compress: 1e-4, P0: 220, Sw0: 0.1, Tol: 1e-4,
	}}
	var err error
	if comm.Rank() == 0 {
		err = d.read(path)
	}
	if err := comm.Agree(err); err != nil {
		return nil, err
	}
	if err := comm.Bcast(&d.Params, 0); err != nil {
		return nil, err
	}
	if err := comm.Bcast(&d.Wells, 0); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Deck) read(path string) error {
	text := builtin
	if path != "" {
		b, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		text = string(b)
	}
	for n, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, "--")
		key, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		var err error
		switch key {
		case "":
		case "DIMENS":
			_, err = fmt.Sscan(rest, &d.NX, &d.NY)
		case "TSTEP":
			_, err = fmt.Sscan(rest, &d.Reports, &d.ReportDays)
		case "ROCK":
			_, err = fmt.Sscan(rest, &d.Porosity, &d.Perm, &d.Seed)
		case "VISC":
			_, err = fmt.Sscan(rest, &d.MuW, &d.MuO)
		case "TUNING":
			_, err = fmt.Sscan(rest, &d.FirstStep, &d.MaxNewton, &d.Tol)
		case "INJECT":
			w := Well{Injector: true}
			_, err = fmt.Sscan(rest, &w.I0, &w.I1, &w.J, &w.BHP)
			d.Wells = append(d.Wells, w)
		case "PRODUCE":
			var w Well
			_, err = fmt.Sscan(rest, &w.I0, &w.I1, &w.J, &w.BHP, &w.MaxCut)
			d.Wells = append(d.Wells, w)
		default:
			err = errors.New("unknown keyword")
		}
		if err != nil {
			return fmt.Errorf("line %d: %s: %w", n+1, key, err)
		}
	}
	return d.validate()
}

func (d *Deck) validate() error {
	if d.NX < 1 || d.NY < 1 || d.Reports < 1 || d.MaxNewton < 1 {
		return errors.New("DIMENS, TSTEP and TUNING need positive counts")
	}
	if min(d.ReportDays, d.FirstStep, d.Porosity, d.Perm, d.MuW, d.MuO, d.Tol) <= 0 {
		return errors.New("times, rock and fluid properties must be positive")
	}
	for k, w := range d.Wells {
		if w.I0 < 0 || w.I1 < w.I0 || w.I1 >= d.NX || w.J < 0 || w.J >= d.NY {
			return fmt.Errorf("well %d is outside the grid", k)
		}
	}
	return nil
}
