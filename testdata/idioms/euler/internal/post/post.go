// Package post derives results from the solution.
package post

import (
	"bytes"
	"fmt"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"euler/internal/casefile"
	"euler/internal/gas"
	"euler/internal/grid"
)

// WallLoads gives the lower wall's drag and lift coefficients on rank 0.
func WallLoads(p *grid.Part, cs *casefile.Case) ([2]float64, error) {
	var mine, total [2]float64
	if p.Team.Rank() == 0 {
		for _, s := range p.Strips {
			for i, u := range s.Row(0) {
				cp := (u.Pressure() - 1/gas.Gamma) / (cs.Mach * cs.Mach / 2)
				n := s.FaceJ(i, 0)
				mine[0] -= cp * n.X
				mine[1] -= cp * n.Y
			}
		}
	}
	err := p.All.Reduce(&mine, &total, mpi.Sum, 0)
	return total, err
}

// Peak is the fastest cell.
type Peak struct{ Mach, X, Y float64 }

// PeakMach finds it for all ranks.
func PeakMach(p *grid.Part) (Peak, error) {
	var best Peak
	for _, s := range p.Strips {
		for j := range s.NJ {
			for i, u := range s.Row(j) {
				if m := u.Mach(); m > best.Mach {
					best.Mach = m
					best.X, best.Y = s.Centre(i, j)
				}
			}
		}
	}
	all := make([]float64, p.All.Size())
	if err := p.All.Allgather(best.Mach, all); err != nil {
		return best, err
	}
	winner := 0
	for r, m := range all {
		if m > all[winner] {
			winner = r
		}
	}
	err := p.All.Bcast(&best, winner)
	return best, err
}

const tagZone = 1000

func zone(w *bytes.Buffer, cs *casefile.Case, block int, cells []gas.State) {
	ni := cs.NI[block]
	fmt.Fprintf(w, "ZONE T=\"block %d\" I=%d J=%d\n", block, ni, cs.NJ)
	for k, u := range cells {
		x, y := grid.Node(cs, block, float64(k%ni)+0.5, float64(k/ni)+0.5)
		fmt.Fprintf(w, "%.6f %.6f %.6f %.6f %.6f\n", x, y, u[0], u.Pressure(), u.Mach())
	}
}

// Tecplot joins each block on its team's first rank, which passes it to rank 0.
func Tecplot(p *grid.Part, cs *casefile.Case, path string) error {
	var sends []*mpi.Request
	for _, s := range p.Strips {
		var rows, whole []gas.State
		for j := range s.NJ {
			rows = append(rows, s.Row(j)...)
		}
		if err := p.Team.Gatherv(rows, &whole, nil, 0); err != nil {
			return err
		}
		if p.Team.Rank() == 0 {
			sends = append(sends, p.All.Isend(whole, 0, tagZone+s.Block))
		}
	}
	var failed error
	if p.All.Rank() == 0 {
		text := bytes.NewBufferString("VARIABLES = x y rho p mach\n")
		for b, ni := range cs.NI {
			cells := make([]gas.State, ni*cs.NJ)
			if _, err := p.All.Recv(cells, p.Holder(b), tagZone+b); err != nil {
				return err
			}
			zone(text, cs, b, cells)
		}
		failed = os.WriteFile(path, text.Bytes(), 0o644)
	}
	if err := mpi.WaitAll(sends...); err != nil {
		return err
	}
	return p.All.Agree(failed)
}
