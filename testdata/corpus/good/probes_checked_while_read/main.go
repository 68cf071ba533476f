//corpus:env CELLS=16

// The reader of the probes refuses a cell outside the mesh, so each probe has an owner.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

type probe struct{ step, cell int }

func readProbes(cells int) ([]probe, error) {
	f, err := os.Open("probes.txt")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var probes []probe
	lines := bufio.NewScanner(f)
	for lines.Scan() {
		var p probe
		if _, err := fmt.Sscan(lines.Text(), &p.step, &p.cell); err != nil {
			return nil, err
		}
		if p.cell < 0 || p.cell >= cells {
			return nil, errors.New("a probe lies outside the mesh")
		}
		probes = append(probes, p)
	}
	return probes, lines.Err()
}

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	cells, err := strconv.Atoi(os.Getenv("CELLS"))
	if err != nil || cells < world.Size() {
		return errors.New("CELLS must be at least the number of ranks")
	}
	probes, err := readProbes(cells)
	if err != nil {
		return err
	}
	owns := func(rank, cell int) bool {
		return cells*rank/world.Size() <= cell && cell < cells*(rank+1)/world.Size()
	}
	for _, p := range probes {
		owner := 0
		for !owns(owner, p.cell) {
			owner++
		}
		if _, err := mpi.BcastValue(world, p.step, owner); err != nil {
			return err
		}
	}
	for tag, p := range probes {
		var send *mpi.Request
		if owns(world.Rank(), p.cell) {
			send = world.Isend(p.cell, 0, tag)
		}
		if world.Rank() == 0 {
			if _, err := world.Recv(new(int), mpi.AnySource, tag); err != nil {
				return err
			}
		}
		if err := mpi.WaitAll(send); err != nil {
			return err
		}
	}
	return nil
}
