// Package earth provides the elastic properties of the ground.
package earth

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tremor/internal/grid"
)

const tagRock = 20

// Rock is one cell of a model file.
type Rock struct{ Vp, Vs, Rho float32 }

// Medium holds padded arrays of the coefficients of the wave equation.
type Medium struct {
	Lambda, Mu, Buoyancy []float32
	MaxVp                float64
}

// layered is three dipping beds.
func layered(nz, nx int) []Rock {
	beds := []Rock{{1800, 1000, 1900}, {2600, 1500, 2200}, {3400, 1950, 2500}}
	model := make([]Rock, nz*nx)
	for k := range model {
		depth := float64(k/nx)/float64(nz) + 0.15*float64(k%nx)/float64(nx)
		model[k] = beds[min(int(depth*3), 2)]
	}
	return model
}

func read(path string, nz, nx int) ([]Rock, error) {
	if path == "" {
		return layered(nz, nx), nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	model := make([]Rock, nz*nx)
	if err := binary.Read(f, binary.LittleEndian, model); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return model, nil
}

func cut(model []Rock, width int, p grid.Patch) []Rock {
	part := make([]Rock, 0, p.Len())
	for i := p.Z0; i < p.Z0+p.NZ; i++ {
		part = append(part, model[i*width+p.X0:][:p.NX]...)
	}
	return part
}

// deal gives each rank its patch of the model, which rank 0 holds.
func deal(g *grid.Grid, model []Rock) ([]Rock, error) {
	if g.Cart.Rank() > 0 {
		mine := make([]Rock, g.Len())
		_, err := g.Cart.Recv(mine, 0, tagRock)
		return mine, err
	}
	for r := 1; r < g.Cart.Size(); r++ {
		if err := g.Cart.Send(cut(model, g.GX, g.PatchOf(r)), r, tagRock); err != nil {
			return nil, err
		}
	}
	return cut(model, g.GX, g.Patch), nil
}

// Load is collective over the grid's ranks.
func Load(g *grid.Grid, path string) (*Medium, error) {
	var model []Rock
	var err error
	if g.Cart.Rank() == 0 {
		model, err = read(path, g.GZ, g.GX)
	}
	if err = g.Cart.Agree(err); err != nil {
		return nil, err
	}
	rocks, err := deal(g, model)
	if err != nil {
		return nil, err
	}
	m := &Medium{Lambda: g.NewField(), Mu: g.NewField(), Buoyancy: g.NewField()}
	var fastest float64
	for n, k := range g.Cells() {
		r := rocks[n]
		m.Mu[k] = r.Rho * r.Vs * r.Vs
		m.Lambda[k] = r.Rho*r.Vp*r.Vp - 2*m.Mu[k]
		m.Buoyancy[k] = 1 / r.Rho
		fastest = max(fastest, float64(r.Vp))
	}
	if m.MaxVp, err = mpi.AllreduceValue(g.Cart.Comm, fastest, mpi.Max); err != nil {
		return nil, err
	}
	return m, nil
}

// TimeStep is a stable step for cells of size h.
func (m *Medium) TimeStep(h float64) float64 { return 0.5 * h / m.MaxVp }

// Sponge returns Cerjan's damping factors for the sides and the bottom.
func Sponge(g *grid.Grid, width int) []float32 {
	damp := g.NewField()
	for n, k := range g.Cells() {
		i, j := g.Z0+n/g.NX, g.X0+n%g.NX
		d := 0.03 * float64(max(0, width-min(j, g.GX-1-j, g.GZ-1-i)))
		damp[k] = float32(math.Exp(-d * d))
	}
	return damp
}
