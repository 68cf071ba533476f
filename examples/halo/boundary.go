package main

import "github.com/mpivet/mpivet/runtime/mpi"

// newBoundary plans the exchange that fills the ghosts of an array of cells from all 26 neighbours.
func newBoundary(h *Halo, g grid, cells []float64) (*mpi.Exchange, error) {
	shape := vec{g.size[0] + 2, g.size[1] + 2, g.size[2] + 2}
	view := func(b box) *mpi.View[float64] { return mpi.Block(cells, shape[:], b.start[:], b.size[:]) }
	var transfers []mpi.Transfer
	for key := range 27 {
		dir, opposite := vec{key/9 - 1, key/3%3 - 1, key%3 - 1}, 26-key
		if dir == (vec{}) {
			continue
		}
		transfers = append(transfers,
			h.SendToFaceView(view(g.layer(dir, 0)), g.neighbour(dir), key),
			h.RecvFromFaceView(view(g.layer(dir, 1)), g.neighbour(dir), opposite))
	}
	return h.NewExchange(transfers...)
}
