package accuracy

import (
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

// chainFaults are the faults that the packages of a chain have in turn. Each is wrong whatever else runs.
var chainFaults = []string{`
	if c.Rank() == 0 { // BUG: collective
		if err := c.Barrier(); err != nil { // BUG: collective
			return err
		}
	}`, `
	var token int
	if _, err := c.Recv(&token, (c.Rank()+c.Size()-1)%c.Size(), 1); err != nil { // BUG: deadlock
		return err
	}
	if err := c.Send(token, (c.Rank()+1)%c.Size(), 1); err != nil { // BUG: deadlock
		return err
	}`, `
	mine, sums := []float64{1, 2}, make([]float64, 2)
	request := c.Iallreduce(mine, sums, mpi.Sum) // BUG: inflight
	mine[0] = 0                                  // BUG: inflight
	if _, err := request.Wait(); err != nil {
		return err
	}`, `
	if err := c.Bcast(make([]int, 4), c.Rank()); err != nil { // BUG: collective
		return err
	}`,
}

const callBelow = `
	if err := below.Step(c); err != nil {
		return err
	}`

// chainShapes are the bodies of each package's Step. FAULT stands for one of chainFaults.
var chainShapes = []struct{ name, body string }{
	{"first", callBelow + "FAULT"},
	{"last", "FAULT" + callBelow},
	{"comm", `
	own, err := c.Dup()
	if err != nil {
		return err
	}
	defer own.Free()
	if err := below.Step(own); err != nil {
		return err
	}FAULT`},
	{"value", callBelow + `
	if err := below.Sweep(c, 1+c.Rank()); err != nil { // BUG: collective
		return err
	}`},
}

const chainPackage = `package %s

import (
	%s
	%q
)

func Step(c *mpi.Comm) error {%s
	return nil
}

// Sweep must get the same n on all ranks.
func Sweep(c *mpi.Comm, n int) error {
	for range n {
		if err := c.Barrier(); err != nil {
			return err
		}
	}
	return nil
}
`

const chainMain = `package main

import (
	%s
	%q
)

func main() { mpi.Main(below.Step) }
`

// Chains returns a program of each shape, with and without a main on top. Each has depth packages
// with one fault apiece, which call the one below, and a correct package at the bottom.
func Chains(depth int) (programs []*Program) {
	for _, shape := range chainShapes {
		for _, top := range []string{"", "_main"} {
			name, files := "bad/chain_"+shape.name+top, randprog.Files{}
			below, body := "", ""
			for level := range depth + 1 {
				pkg := fmt.Sprintf("p%03d", level)
				files[pkg+"/"+pkg+".go"] = fmt.Appendf(nil, chainPackage, pkg, below, mpiPath, body)
				below = fmt.Sprintf("below %q", path.Join(moduleName, name, pkg))
				body = strings.Replace(shape.body, "FAULT", chainFaults[level%len(chainFaults)], 1)
			}
			if top != "" {
				files["main.go"] = fmt.Appendf(nil, chainMain, below, mpiPath)
			}
			programs = append(programs, newProgram(name, files))
		}
	}
	return programs
}

// Links counts a chain's faulty packages, and those whose fault the checks found.
func (p *Program) Links() (faulty, found int) {
	marked, reported := map[string]bool{}, map[string]bool{}
	for line := range p.marks {
		marked[line.File] = true
	}
	for _, f := range p.Findings {
		if p.accepts(f) {
			reported[f.File] = true
		}
	}
	return len(marked), len(reported)
}

// ReportChains writes a Markdown table with a row for each chain.
func ReportChains(w io.Writer, chains []*Program) {
	fmt.Fprintln(w, "| shape | faulty packages | found | findings on other lines |")
	fmt.Fprintln(w, "| --- | ---: | ---: | ---: |")
	for _, p := range chains {
		faulty, found := p.Links()
		fmt.Fprintf(w, "| `%s` | %d | %d | %d |\n", strings.TrimPrefix(p.Name, "bad/chain_"), faulty, found, len(p.Unfounded()))
	}
}
