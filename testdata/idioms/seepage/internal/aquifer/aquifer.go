// Package aquifer is the model: rain on top, a river along one side, and pumped wells.
package aquifer

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"

	"seepage/internal/events"
	"seepage/internal/fem"
	"seepage/internal/mesh"
	"seepage/internal/options"
	"seepage/internal/solve"
)

// Model's methods are all collective.
type Model struct {
	Events events.Log

	comm  *mpi.Comm
	db    *options.DB
	mesh  *mesh.Mesh
	op    *fem.Operator
	ksp   *solve.KSP
	dt    float64
	head  []float64
	wells []int     // the own vertices that are pumped
	field *mpi.Comm // the ranks with wells; nil on the others
}

func New(comm *mpi.Comm, db *options.DB) (m *Model, err error) {
	m = &Model{comm: comm, db: db, dt: db.Real("ts_dt", 0.1)}
	end := m.Events.Begin(events.Mesh)
	if m.mesh, err = mesh.Create(comm, db); err != nil {
		return nil, err
	}
	end()

	defer m.Events.Begin(events.Assembly)()
	if m.op, err = fem.Assemble(m.mesh); err != nil {
		return nil, err
	}
	leak, pumped := db.Real("river_leakance", 5), db.Ints("wells")
	for i, v := range m.mesh.Verts[:m.mesh.Owned] {
		m.op.Shift[i] = m.op.Mass[i] / m.dt
		if v.River {
			m.op.Shift[i] += leak
		}
		if slices.Contains(pumped, v.Natural) {
			m.wells = append(m.wells, i)
		}
	}
	m.head = make([]float64, m.mesh.Owned)
	if m.ksp, err = solve.FromOptions(m.op, db.Sub("flow_")); err != nil {
		return nil, err
	}
	color := mpi.Undefined
	if len(m.wells) > 0 {
		color = 1
	}
	m.field, err = comm.Split(color, 0)
	return m, err
}

func (m *Model) Destroy() {
	m.field.Free()
	m.mesh.Destroy()
}

func (m *Model) Simulate() error {
	rain, rate := m.db.Real("recharge", 1), m.db.Real("well_rate", 0.1)
	b := make([]float64, len(m.head))
	for step := range m.db.Int("ts_steps", 1) {
		for i, h := range m.head {
			b[i] = m.op.Mass[i] * (h/m.dt + rain)
		}
		for _, i := range m.wells {
			b[i] -= rate
		}
		end := m.Events.Begin(events.Solve)
		if err := m.ksp.Solve(m.head, b); err != nil {
			return err
		}
		end()
		if m.ksp.Reason != solve.Converged {
			return fmt.Errorf("step %d: %v", step, m.ksp.Reason)
		}
		if err := m.reportWells(step); err != nil {
			return err
		}
	}
	return nil
}

type reading struct {
	Vertex int
	Head   float64
}

func (m *Model) reportWells(step int) error {
	defer m.Events.Begin(events.Wells)()
	if m.field == nil {
		return nil
	}
	var mine, all []reading
	for _, i := range m.wells {
		mine = append(mine, reading{m.mesh.Verts[i].Natural, m.head[i]})
	}
	if err := m.field.Gatherv(mine, &all, nil, 0); err != nil {
		return err
	}
	if m.field.Rank() == 0 {
		slices.SortFunc(all, func(a, b reading) int { return a.Vertex - b.Vertex })
		fmt.Printf("step %d wells %.5v\n", step, all)
	}
	return nil
}

// WriteHead writes a table of x, y and head.
func (m *Model) WriteHead(path string) error {
	mine := make([][3]float64, len(m.head))
	for i, h := range m.head {
		mine[i] = [3]float64{m.mesh.Verts[i].X, m.mesh.Verts[i].Y, h}
	}
	var all [][3]float64
	err := m.comm.Gatherv(mine, &all, nil, 0)
	if err != nil {
		return err
	}
	if m.comm.Rank() == 0 {
		var text strings.Builder
		for _, row := range all {
			fmt.Fprintln(&text, row[0], row[1], row[2])
		}
		err = os.WriteFile(path, []byte(text.String()), 0o644)
	}
	return m.comm.Agree(err)
}
