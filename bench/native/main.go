// Native times ping-pong over the native transport beside C on the same library, for
// Debian's Open MPI and MPICH, and prints a Markdown table.
//
// Usage:
//
//	go run ./bench/native [-count N]
//
// The programs are those of bench/runtime. They run in turn, and each figure is the median of the turns.
// The difference is taken in each turn, since a hypervisor may move the cores between two.
package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/bench/internal/harness"
)

var count = flag.Int("count", 15, "the number of turns")

const (
	short = 8
	long  = 4 << 20
)

func main() { harness.Main("native", benchmark) }

func benchmark(dir string) error {
	if *count < 1 {
		return errors.New("-count must be at least 1")
	}
	twin, peer := filepath.Join(dir, "twin"), filepath.Join(dir, "peer")
	if _, err := harness.Run("go", "build", "-tags", "native", "-o", twin, "./bench/runtime/twin"); err != nil {
		return err
	}
	fmt.Println("| library | size | native | C | difference |\n| --- | --- | --- | --- | --- |")
	for _, lib := range []harness.Library{harness.OpenMPI, harness.MPICH} {
		if _, err := harness.Run(lib.Compiler, "-O2", "-o", peer, "bench/runtime/c/peer.c"); err != nil {
			return err
		}
		ours, theirs := samples{}, samples{}
		for range *count {
			if err := ours.measure(lib, twin); err != nil {
				return err
			}
			if err := theirs.measure(lib, peer); err != nil {
				return err
			}
		}
		fmt.Printf("| %s | 8 B | %.2f µs | %.2f µs | %+.2f µs |\n", lib.Name, harness.Median(ours[short]), harness.Median(theirs[short]),
			compare(ours[short], theirs[short], func(a, b float64) float64 { return a - b }))
		fmt.Printf("| %s | 4 MiB | %.0f µs | %.0f µs | %.2f times |\n", lib.Name, harness.Median(ours[long]), harness.Median(theirs[long]),
			compare(ours[long], theirs[long], func(a, b float64) float64 { return a / b }))
	}
	return nil
}

// compare returns the median of the differences between the two times of each turn.
func compare(ours, theirs []float64, difference func(a, b float64) float64) float64 {
	var differences []float64
	for turn := range ours {
		differences = append(differences, difference(ours[turn], theirs[turn]))
	}
	return harness.Median(differences)
}

// samples holds microseconds by message size.
type samples map[int][]float64

func (s samples) measure(lib harness.Library, program string) error {
	out, err := harness.Run(slices.Concat([]string{"env", "MPIVET_TRANSPORT=native"}, lib.Launch("-bind-to", "core", "-n", "2", program, "pingpong"))...)
	for line := range strings.Lines(out) {
		var size int
		var microseconds float64
		if _, err := fmt.Sscanf(line, "pingpong %d %f", &size, &microseconds); err == nil {
			s[size] = append(s[size], microseconds)
		}
	}
	return err
}
