// A level-synchronous search of a distributed graph, with one message to each peer on each level.
package main

import (
	"fmt"
	"iter"
	"log"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"
)

const vertices = 200

type graph struct {
	comm  *mpi.Comm
	depth map[int32]int
}

func (g *graph) owner(v int32) int { return int(v) % g.comm.Size() }

func edges(v int32) iter.Seq[int32] {
	return slices.Values([]int32{(v + 1) % vertices, (v * 7) % vertices})
}

func (g *graph) exchange(outboxes [][]int32) ([]int32, error) {
	var sends []*mpi.Request
	for peer, box := range outboxes {
		if peer != g.comm.Rank() {
			sends = append(sends, g.comm.Isend(box, peer, 0))
		}
	}
	arrived := slices.Clone(outboxes[g.comm.Rank()])
	var inbox []int32
	for range sends {
		if _, err := g.comm.Recv(&inbox, mpi.AnySource, 0); err != nil {
			return nil, err
		}
		arrived = append(arrived, inbox...)
	}
	return arrived, mpi.WaitAll(sends...)
}

func (g *graph) anyLeft(frontier []int32) bool {
	left, err := mpi.AllreduceValue(g.comm, len(frontier) != 0, mpi.Or)
	if err != nil {
		log.Print(err)
		g.comm.Abort(1)
	}
	return left
}

func (g *graph) search(source int32) (levels int, err error) {
	var frontier []int32
	if g.owner(source) == g.comm.Rank() {
		frontier, g.depth[source] = append(frontier, source), 0
	}
	outboxes := make([][]int32, g.comm.Size())
	for ; g.anyLeft(frontier); levels++ {
		for peer := range outboxes {
			outboxes[peer] = outboxes[peer][:0]
		}
		for _, v := range frontier {
			for w := range edges(v) {
				outboxes[g.owner(w)] = append(outboxes[g.owner(w)], w)
			}
		}
		arrived, err := g.exchange(outboxes)
		if err != nil {
			return 0, err
		}
		frontier = frontier[:0]
		for _, v := range arrived {
			if _, seen := g.depth[v]; !seen {
				g.depth[v] = levels + 1
				frontier = append(frontier, v)
			}
		}
	}
	return levels, nil
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	g := &graph{comm: world, depth: map[int32]int{}}
	levels, err := g.search(1)
	if err != nil {
		return err
	}
	for level := range levels {
		n := 0
		for _, d := range g.depth {
			if d == level {
				n++
			}
		}
		if err := world.Reduce(n, &n, mpi.Sum, 0); err != nil {
			return err
		}
	}
	reached, err := mpi.AllreduceValue(world, len(g.depth), mpi.Sum)
	if err != nil {
		return err
	}
	if got, want := reached, vertices; got != want {
		return fmt.Errorf("got %v, want %v", got, want)
	}
	return nil
}
