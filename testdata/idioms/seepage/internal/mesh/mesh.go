package mesh

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"seepage/internal/options"
	"seepage/internal/sf"
)

const tagTriangles = 1

// Mesh is one rank's part. Its own vertices come first, and then the ghosts.
type Mesh struct {
	Comm   *mpi.Comm
	Owned  int
	Verts  []Vertex
	Tris   []Triangle
	Forest *sf.Forest
}

// Create is collective.
func Create(comm *mpi.Comm, db *options.DB) (*Mesh, error) {
	n, name := db.Int("mesh_n", 16), db.String("partitioner", "grow")
	split, ok := partitioners[name]
	if !ok {
		return nil, fmt.Errorf("unknown partitioner %q", name)
	}
	if n < 1 || (n+1)*(n+1) < comm.Size() {
		return nil, fmt.Errorf("-mesh_n %d is too small for %d ranks", n, comm.Size())
	}

	m := &Mesh{Comm: comm}
	whole, counts := &serial{}, make([]int, comm.Size())
	var tris [][]Triangle
	if comm.Rank() == 0 {
		whole = generate(n, db.Int("mesh_lenses", 0))
		counts, tris = whole.renumber(split(whole, comm.Size()), comm.Size())
	}
	if err := comm.Bcast(counts, 0); err != nil {
		return nil, err
	}
	m.Owned = counts[comm.Rank()]
	m.Verts = make([]Vertex, m.Owned)
	if err := comm.Scatterv(whole.verts, counts, m.Verts, 0); err != nil {
		return nil, err
	}
	if err := m.dealTriangles(tris); err != nil {
		return nil, err
	}

	var err error
	if m.Forest, err = sf.New(comm, m.Owned, m.localize(counts)); err != nil {
		return nil, err
	}
	if err := sf.Bcast(m.Forest, m.Verts); err != nil {
		return nil, err
	}
	if db.Bool("mesh_view") {
		err = m.view()
	}
	return m, err
}

func (m *Mesh) Destroy() { m.Forest.Destroy() }

func (m *Mesh) dealTriangles(tris [][]Triangle) error {
	if m.Comm.Rank() != 0 {
		_, err := m.Comm.Recv(&m.Tris, 0, tagTriangles)
		return err
	}
	m.Tris = tris[0]
	for r := 1; r < m.Comm.Size(); r++ {
		if err := m.Comm.Send(tris[r], r, tagTriangles); err != nil {
			return err
		}
	}
	return nil
}

// localize turns the triangles' vertex numbers into local ones, and returns where the ghosts live.
func (m *Mesh) localize(counts []int) (ghosts []sf.Node) {
	starts := make([]int, len(counts)+1)
	for r, c := range counts {
		starts[r+1] = starts[r] + c
	}
	local := map[int]int{}
	for k := range m.Tris {
		for c, g := range m.Tris[k].V {
			owner, _ := slices.BinarySearch(starts[1:], g+1)
			at := g - starts[owner]
			if owner != m.Comm.Rank() {
				if _, seen := local[g]; !seen {
					local[g] = m.Owned + len(ghosts)
					ghosts = append(ghosts, sf.Node{Rank: owner, Index: at})
				}
				at = local[g]
			}
			m.Tris[k].V[c] = at
		}
	}
	m.Verts = append(m.Verts, make([]Vertex, len(ghosts))...)
	return ghosts
}

func (m *Mesh) view() error {
	type row struct{ Owned, Ghosts, Triangles, Links int }
	mine := row{m.Owned, len(m.Verts) - m.Owned, len(m.Tris), m.Forest.Degree()}
	var rows []row
	if m.Comm.Rank() == 0 {
		rows = make([]row, m.Comm.Size())
	}
	if err := m.Comm.Gather(mine, rows, 0); err != nil {
		return err
	}
	for r, v := range rows {
		fmt.Printf("part %d %+v\n", r, v)
	}
	return nil
}
