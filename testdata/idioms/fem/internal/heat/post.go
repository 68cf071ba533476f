package heat

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"

	"fem/internal/mesh"
)

// mean is the average of u over the domain.
func (s *system) mean(u []float64) (float64, error) {
	var sums [2]float64
	for _, e := range s.elements {
		sums[0] += e.area * (u[e.nodes[0]] + u[e.nodes[1]] + u[e.nodes[2]]) / 3
		sums[1] += e.area
	}
	sums, err := mpi.AllreduceValue(s.iface.Comm, sums, mpi.Sum)
	return sums[0] / sums[1], err
}

// hotSpot finds the highest temperature and its position.
func (s *system) hotSpot(u []float64) (float64, [2]float64, error) {
	comm := s.iface.Comm
	mine := mpi.Loc[float64]{Value: math.Inf(-1), Rank: comm.Rank()}
	var at [2]float64
	for i, v := range u {
		if v > mine.Value {
			mine.Value, at = v, s.part.Nodes[i].X
		}
	}
	best, err := mpi.AllreduceValue(comm, mine, mpi.MaxLoc)
	if err != nil {
		return 0, at, err
	}
	err = comm.Bcast(&at, best.Rank)
	return best.Value, at, err
}

// output collects the owned values on rank 0, which has the whole mesh, and writes them.
func (s *system) output(path string, whole *mesh.Mesh, u []float64) error {
	comm := s.iface.Comm
	var ids []int64
	var values []float64
	for i, nd := range s.part.Nodes {
		if s.iface.Owned[i] {
			ids, values = append(ids, nd.ID), append(values, u[i])
		}
	}
	var counts []int
	if comm.Rank() == 0 {
		counts = make([]int, comm.Size())
	}
	if err := comm.Gather(len(ids), counts, 0); err != nil {
		return err
	}
	total := 0
	for _, n := range counts {
		total += n
	}
	allIDs, allValues := make([]int64, total), make([]float64, total)
	if err := comm.Gatherv(ids, allIDs, counts, 0); err != nil {
		return err
	}
	if err := comm.Gatherv(values, allValues, counts, 0); err != nil {
		return err
	}
	var err error
	if comm.Rank() == 0 {
		field := make([]float64, len(whole.Nodes))
		for k, id := range allIDs {
			field[id] = allValues[k]
		}
		err = writeVTK(path, whole, field)
	}
	return comm.Agree(err)
}

func writeVTK(path string, m *mesh.Mesh, field []float64) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	fmt.Fprintf(w, "# vtk DataFile Version 3.0\nheat\nASCII\nDATASET POLYDATA\nPOINTS %d double\n", len(m.Nodes))
	for _, nd := range m.Nodes {
		fmt.Fprintln(w, nd.X[0], nd.X[1], 0)
	}
	fmt.Fprintln(w, "POLYGONS", len(m.Tris), 4*len(m.Tris))
	for _, t := range m.Tris {
		fmt.Fprintln(w, 3, t[0], t[1], t[2])
	}
	fmt.Fprintf(w, "POINT_DATA %d\nSCALARS u double\nLOOKUP_TABLE default\n", len(field))
	for _, v := range field {
		fmt.Fprintln(w, v)
	}
	return errors.Join(w.Flush(), f.Close())
}
