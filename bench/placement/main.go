// Placement times the halo example with each way to place its ranks, and prints a Markdown table.
//
// Usage:
//
//	go run ./bench/placement [-count N]
//
// The ways run in turn, and each figure is the median of the turns.
package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/bench/internal/harness"
)

var count = flag.Int("count", 7, "the number of turns")

func main() { harness.Main("placement", benchmark) }

func benchmark(dir string) error {
	if *count < 1 {
		return errors.New("-count must be at least 1")
	}
	if _, err := harness.Run("go", "build", "-o", dir+"/", "./cmd/mpigo", "./examples/halo"); err != nil {
		return err
	}
	mpigo, halo := filepath.Join(dir, "mpigo"), filepath.Join(dir, "halo")
	ways := [][]string{{"env", fmt.Sprint("GOMAXPROCS=", runtime.NumCPU()), mpigo}, {mpigo}, {mpigo, "-bind"}}
	fmt.Println("| ranks | cells | `GOMAXPROCS` is all cores | default | `-bind` |\n| --- | --- | --- | --- | --- |")
	for _, job := range []struct{ ranks, cells, steps int }{{2, 16, 10000}, {2, 64, 400}, {8, 64, 200}} {
		args := []string{"-n", fmt.Sprint(job.ranks), halo, "-time", "-n", fmt.Sprint(job.cells), "-steps", fmt.Sprint(job.steps)}
		perStep := make([][]float64, len(ways))
		for range *count {
			for i, way := range ways {
				seconds, err := measure(slices.Concat(way, args))
				if err != nil {
					return err
				}
				perStep[i] = append(perStep[i], 1e6*seconds/float64(job.steps))
			}
		}
		fmt.Printf("| %d | %d³ |", job.ranks, job.cells)
		for _, samples := range perStep {
			fmt.Printf(" %.1f µs |", harness.Median(samples))
		}
		fmt.Println()
	}
	return nil
}

// measure returns the time that a run of the example has spent in its steps.
func measure(command []string) (float64, error) {
	out, err := harness.Run(command...)
	if err != nil {
		return 0, err
	}
	_, times, _ := strings.Cut(out, "communication")
	var communication, computation float64
	_, err = fmt.Sscanf(times, "%f s, computation %f s", &communication, &computation)
	return communication + computation, err
}
