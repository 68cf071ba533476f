// Package solver marches to the steady state with local time steps, implicitly
// along the lines that cross the channel.
package solver

import (
	"fmt"
	"log/slog"
	"math"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"euler/internal/casefile"
	"euler/internal/gas"
	"euler/internal/grid"
	"euler/internal/lines"
)

// Solver holds the work arrays.
type Solver struct {
	part    *grid.Part
	cs      *casefile.Case
	log     *slog.Logger
	faces   *mpi.Exchange
	pipe    lines.Pipe
	systems []*lines.System
	cfl     float64
	squares [2]float64 // of the last density residual: sum, and number of cells
}

// New is collective over the ranks with cells.
func New(p *grid.Part, cs *casefile.Case, log *slog.Logger) (*Solver, error) {
	faces, err := connect(p)
	if err != nil {
		return nil, fmt.Errorf("block interfaces: %w", err)
	}
	s := &Solver{part: p, cs: cs, log: log, faces: faces, cfl: cs.CFL}
	s.pipe = lines.Pipe{Comm: p.Team, Below: p.Below, Above: p.Above, Chunk: cs.Chunk}
	for _, st := range p.Strips {
		s.systems = append(s.systems, lines.NewSystem(st.NI, st.NJ))
	}
	return s, nil
}

// Free releases the exchange.
func (s *Solver) Free() { s.faces.Free() }

// crossFluxes starts a strip's system with the faces along its lines.
func (s *Solver) crossFluxes(st *grid.Strip, sys *lines.System) {
	for i := range st.NI {
		in, south := gas.Rusanov(st.U[st.At(i, -1)], st.U[st.At(i, 0)], st.FaceJ(i, 0))
		for j := range st.NJ {
			out, north := gas.Rusanov(st.U[st.At(i, j)], st.U[st.At(i, j+1)], st.FaceJ(i, j+1))
			k := j*st.NI + i
			sys.X[k] = in.Plus(-1, out)
			sys.Lower[k], sys.Upper[k] = -south/2, -north/2
			sys.Diag[k] = (south + north) / 2 * (1 + 0.5/s.cfl)
			in, south = out, north
		}
	}
}

// streamFluxes adds the other faces, and needs the ghost columns.
func (s *Solver) streamFluxes(st *grid.Strip, sys *lines.System) {
	for j := range st.NJ {
		in, west := gas.Rusanov(st.U[st.At(-1, j)], st.U[st.At(0, j)], st.FaceI(0, j))
		for i := range st.NI {
			out, east := gas.Rusanov(st.U[st.At(i, j)], st.U[st.At(i+1, j)], st.FaceI(i+1, j))
			k := j*st.NI + i
			sys.X[k] = sys.X[k].Plus(1, in).Plus(-1, out)
			sys.Diag[k] += (west + east) / 2 / s.cfl
			s.squares[0] += sys.X[k][0] * sys.X[k][0]
			s.squares[1]++
			in, west = out, east
		}
	}
}

// increments leaves the change of each cell in the systems.
func (s *Solver) increments() error {
	s.squares = [2]float64{}
	arriving := s.faces.Start()
	for n, st := range s.part.Strips {
		if err := swapRows(s.part, st); err != nil {
			return err
		}
		s.crossFluxes(st, s.systems[n])
	}
	if _, err := arriving.Wait(); err != nil {
		return err
	}
	for n, st := range s.part.Strips {
		s.streamFluxes(st, s.systems[n])
		if err := s.pipe.Solve(s.systems[n]); err != nil {
			return fmt.Errorf("lines of block %d: %w", st.Block, err)
		}
	}
	return nil
}

func (s *Solver) each(visit func(u *gas.State, du gas.State)) {
	for n, st := range s.part.Strips {
		for k, du := range s.systems[n].X {
			visit(&st.U[st.At(k%st.NI, k/st.NI)], du)
		}
	}
}

// step tries again with a smaller CFL number while any cell would become unphysical.
func (s *Solver) step() error {
	for range 12 {
		if err := s.increments(); err != nil {
			return err
		}
		fine := true
		s.each(func(u *gas.State, du gas.State) { fine = fine && u.Plus(1, du).Physical() })
		accepted, err := mpi.AllreduceValue(s.part.All, fine, mpi.And)
		if err != nil {
			return err
		}
		if accepted {
			s.each(func(u *gas.State, du gas.State) { *u = u.Plus(1, du) })
			return nil
		}
		s.cfl /= 2
		s.log.Warn("step rejected", "cfl", s.cfl)
	}
	return fmt.Errorf("no physical step even at CFL %g", s.cfl)
}

func (s *Solver) residual() (float64, error) {
	var sum [2]float64
	if err := s.part.All.Allreduce(s.squares[:], sum[:], mpi.Sum); err != nil {
		return 0, err
	}
	return math.Sqrt(sum[0] / sum[1]), nil
}

// stopRequested looks for the stop file, and consumes it.
func (s *Solver) stopRequested() (bool, error) {
	stop := false
	if s.part.All.Rank() == 0 {
		stop = os.Remove(s.cs.StopFile) == nil
	}
	err := s.part.All.Bcast(&stop, 0)
	return stop, err
}

// Converge iterates until the residual has dropped far enough.
func (s *Solver) Converge() error {
	first := 0.0
	for it := range s.cs.MaxIter {
		if err := s.step(); err != nil {
			return fmt.Errorf("iteration %d: %w", it, err)
		}
		if it%s.cs.Monitor != 0 {
			continue
		}
		res, err := s.residual()
		if err != nil {
			return err
		}
		if it == 0 {
			first = res
		}
		s.log.Info("monitor", "iteration", it, "residual", res)
		if res <= s.cs.Drop*first {
			return nil
		}
		if stop, err := s.stopRequested(); stop || err != nil {
			return err
		}
	}
	s.log.Warn("iteration limit reached")
	return nil
}
