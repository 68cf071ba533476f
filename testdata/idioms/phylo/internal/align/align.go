// Package align reads DNA alignments and shares their site patterns among ranks.
package align

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"

	"phylo/internal/tree"
)

// Alignment holds distinct columns: 0 to 3 are ACGT, and 4 is unknown.
type Alignment struct {
	Names   []string
	States  []uint8 // pattern-major
	Weights []int32
}

// Read parses a FASTA file.
func Read(path string) (*Alignment, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var names []string
	var rows [][]uint8
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if name, ok := strings.CutPrefix(line, ">"); ok {
			names, rows = append(names, name), append(rows, nil)
			continue
		}
		for _, c := range strings.ToUpper(line) {
			if len(rows) == 0 {
				return nil, fmt.Errorf("%s is not FASTA", path)
			}
			state := strings.IndexRune("ACGT", c)
			if state < 0 {
				state = 4
			}
			rows[len(rows)-1] = append(rows[len(rows)-1], uint8(state))
		}
	}
	if len(rows) < 4 || len(rows) > 63 {
		return nil, errors.New("need 4 to 63 taxa")
	}
	for i, row := range rows {
		if len(row) == 0 || len(row) != len(rows[0]) {
			return nil, fmt.Errorf("%s has %d sites", names[i], len(row))
		}
	}
	return compress(names, rows), nil
}

// Simulate evolves sites down a random tree under Jukes and Cantor's model.
func Simulate(taxa, sites int) *Alignment {
	rng := rand.New(rand.NewPCG(2024, 1))
	t := tree.Random(taxa, rng)
	rows := make([][]uint8, len(t))
	var evolve func(i int32, state uint8)
	evolve = func(i int32, state uint8) {
		if rng.Float64() > math.Exp(-4*t[i].Length/3) {
			state = uint8(rng.IntN(4))
		}
		rows[i] = append(rows[i], state)
		if t[i].Left >= 0 {
			evolve(t[i].Left, state)
			evolve(t[i].Right, state)
		}
	}
	for range sites {
		evolve(t.Root(), uint8(rng.IntN(4)))
	}
	names := make([]string, taxa)
	for i := range names {
		names[i] = fmt.Sprintf("t%d", i+1)
	}
	return compress(names, rows[:taxa])
}

func compress(names []string, rows [][]uint8) *Alignment {
	a := &Alignment{Names: names}
	seen := map[string]int{}
	column := make([]uint8, len(rows))
	for s := range rows[0] {
		for i := range rows {
			column[i] = rows[i][s]
		}
		k, ok := seen[string(column)]
		if !ok {
			k = len(a.Weights)
			seen[string(column)] = k
			a.States, a.Weights = append(a.States, column...), append(a.Weights, 0)
		}
		a.Weights[k]++
	}
	return a
}

// Bcast copies rank 0's alignment to the other ranks of comm.
func (a *Alignment) Bcast(comm *mpi.Comm) error {
	names := strings.Join(a.Names, "\n")
	for _, buf := range []any{&names, &a.States, &a.Weights} {
		if err := comm.Bcast(buf, 0); err != nil {
			return err
		}
	}
	a.Names = strings.Split(names, "\n")
	return nil
}

// Share is one rank's patterns.
type Share struct {
	Taxa    int
	States  []uint8
	Weights []int32
}

// Scatter splits the patterns that the team's rank 0 holds.
func (a *Alignment) Scatter(team *mpi.Comm) (*Share, error) {
	dims := [2]int{len(a.Names), len(a.Weights)}
	if err := team.Bcast(&dims, 0); err != nil {
		return nil, err
	}
	taxa, patterns := dims[0], dims[1]
	counts, cells := make([]int, team.Size()), make([]int, team.Size())
	for r := range counts {
		counts[r] = patterns / team.Size()
		if r < patterns%team.Size() {
			counts[r]++
		}
		cells[r] = counts[r] * taxa
	}
	mine := counts[team.Rank()]
	s := &Share{Taxa: taxa, States: make([]uint8, mine*taxa), Weights: make([]int32, mine)}
	if err := team.Scatterv(a.States, cells, s.States, 0); err != nil {
		return nil, err
	}
	if err := team.Scatterv(a.Weights, counts, s.Weights, 0); err != nil {
		return nil, err
	}
	return s, nil
}
