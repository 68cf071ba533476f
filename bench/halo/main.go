// Halo times examples/halo beside the same solver in C, under Open MPI and
// MPICH, and prints a Markdown table. It needs Debian's builds of both.
//
// Usage:
//
//	go run ./bench/halo [-rounds N]
//
// Each program checks its result against the exact solution, and reports the
// slowest rank's time in the exchange with its packing, and in the stencil.
// One C build is not vectorized, as Go's code never is.
package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/bench/internal/harness"
)

var rounds = flag.Int("rounds", 5, "take the median of this many runs")

type problem struct{ ranks, cells, steps int }

var problems = []problem{{2, 16, 10_000}, {2, 64, 500}, {2, 192, 20}, {8, 64, 50}}

func main() { harness.Main("halo", benchmark) }

func benchmark(dir string) error {
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	contenders, err := build(dir)
	if err != nil {
		return err
	}
	fmt.Printf("µs for each step, on %d cores\n\n", runtime.NumCPU())
	fmt.Println("| ranks | cells | part | Go | C, Open MPI | C, MPICH | C, not vectorized | ours over the faster |")
	fmt.Println("| --- | --- | --- | --- | --- | --- | --- | --- |")
	for _, p := range problems {
		if err := compare(p, contenders); err != nil {
			return err
		}
	}
	return nil
}

// A contender is a build of the solver with its launcher.
type contender struct {
	launcher []string
	program  string
}

// build returns the contenders in the order of the table.
func build(dir string) ([]contender, error) {
	const source = "bench/halo/testdata/halo.c"
	ours := contender{[]string{filepath.Join(dir, "mpigo")}, filepath.Join(dir, "halo")}
	openMPI := contender{harness.OpenMPI.Launch("--oversubscribe"), filepath.Join(dir, "openmpi")}
	mpich := contender{harness.MPICH.Launch(), filepath.Join(dir, "mpich")}
	scalar := contender{openMPI.launcher, filepath.Join(dir, "scalar")}
	return []contender{ours, openMPI, mpich, scalar}, harness.RunAll(
		[]string{"go", "build", "-o", dir, "./cmd/mpigo", "./examples/halo"},
		[]string{harness.OpenMPI.Compiler, "-O3", "-o", openMPI.program, source, "-lm"},
		[]string{harness.MPICH.Compiler, "-O3", "-o", mpich.program, source, "-lm"},
		[]string{harness.OpenMPI.Compiler, "-O3", "-fno-tree-vectorize", "-o", scalar.program, source, "-lm"},
	)
}

// measure returns the microseconds that a step spends communicating and computing.
func (c contender) measure(p problem) (communication, computation float64, err error) {
	out, err := harness.Run(slices.Concat(c.launcher, []string{
		"-n", strconv.Itoa(p.ranks), c.program, "-n", strconv.Itoa(p.cells), "-steps", strconv.Itoa(p.steps), "-time",
	})...)
	if err != nil {
		return 0, 0, err
	}
	_, times, _ := strings.Cut(out, "communication ")
	if _, err := fmt.Sscanf(times, "%f s, computation %f s", &communication, &computation); err != nil {
		return 0, 0, fmt.Errorf("%s printed no times: %q", c.program, out)
	}
	scale := 1e6 / float64(p.steps)
	return communication * scale, computation * scale, nil
}

// compare runs the contenders in turn, so that a change in load falls on all alike.
func compare(p problem, contenders []contender) error {
	communication, computation := make([][]float64, len(contenders)), make([][]float64, len(contenders))
	for range *rounds {
		for i, c := range contenders {
			exchange, stencil, err := c.measure(p)
			if err != nil {
				return err
			}
			communication[i], computation[i] = append(communication[i], exchange), append(computation[i], stencil)
		}
	}
	printRow(p, "communication", communication)
	printRow(p, "computation", computation)
	return nil
}

func printRow(p problem, part string, samples [][]float64) {
	fmt.Printf("| %d | %d³ | %s |", p.ranks, p.cells, part)
	medians := make([]float64, len(samples))
	for i, times := range samples {
		medians[i] = harness.Median(times)
		fmt.Printf(" %.1f |", medians[i])
	}
	fmt.Printf(" %.2f |\n", medians[0]/slices.Min(medians[1:]))
}
