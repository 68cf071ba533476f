//go:build linux

// Analyzers compares the cost of mpivet with that of stock go vet, and prints a Markdown table.
//
// Usage:
//
//	go run ./bench/analyzers [-count N] [-lines N] [-keep FOLDER] [-tools]
//
// It times the whole "go vet" command, with and without -vettool, after an edit to every file of the module.
// The dependencies are cached. So is the compiled module, since compiling it would dwarf both.
//
// With -tools nothing is cached, and a meter adds up the CPU time of each vet tool's processes alone.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/mpivet/mpivet/bench/internal/harness"
	"github.com/mpivet/mpivet/internal/accuracy/randprog"
	"github.com/mpivet/mpivet/internal/testenv"
)

var (
	count = flag.Int("count", 1, "take the median of this many runs")
	lines = flag.Int("lines", 10_000, "the size of the smaller module; the other is ten times as large")
	tools = flag.Bool("tools", false, "time the vet tools alone, with nothing cached")
	keep  = flag.String("keep", "", "work in this `folder` and leave the modules there")
)

// generatedModule is the name of the generated modules.
const generatedModule = "generated"

func main() {
	if os.Getenv(toolVariable) == "" {
		harness.Main("analyzers", benchmark)
	} else if err := meter(); err != nil {
		log.Fatal(err)
	}
}

// A workload is code to vet.
type workload struct {
	name, dir string
	patterns  []string
}

func benchmark(dir string) (err error) {
	if *keep != "" {
		if dir, err = filepath.Abs(*keep); err != nil {
			return err
		}
	}
	mpivet := filepath.Join(dir, "mpivet")
	if _, err := harness.Run("go", "build", "-o", mpivet, "./cmd/mpivet"); err != nil {
		return err
	}
	small, err := generate(filepath.Join(dir, "small"), *lines)
	if err != nil {
		return err
	}
	large, err := generate(filepath.Join(dir, "large"), 10**lines)
	if err != nil {
		return err
	}
	if *tools {
		return compareTools(mpivet, small, large)
	}
	apps, err := copyApps(filepath.Join(dir, "apps"))
	if err != nil {
		return err
	}
	return compareCommands(mpivet, small, large, apps)
}

func compareTools(mpivet string, small, large workload) error {
	stock, err := harness.Run("go", "tool", "-n", "vet")
	if err != nil {
		return err
	}
	plain := workload{"no MPI: the standard `go/...` and `text/...`", small.dir, []string{"go/...", "text/..."}}

	fmt.Println("| code | go vet, CPU | mpivet, CPU | ratio | ratio without dependencies | go vet, memory | mpivet, memory |")
	fmt.Println("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
	var costs []cost
	for _, w := range []workload{small, large, plain} {
		theirs, ours, err := compare(func(workload) error { return nil }, measure, w, strings.TrimSpace(stock), mpivet)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f s | %.1f s | %.2f | %.2f | %d MiB | %d MiB |\n", w.name, theirs.all, ours.all,
			ours.all/theirs.all, ours.named/theirs.named, theirs.peak>>10, ours.peak>>10)
		costs = append(costs, ours)
	}
	fmt.Printf("\nTen times the code costs mpivet %.1f times the CPU time (%.1f without dependencies) and %.1f times the memory.\n",
		costs[1].all/costs[0].all, costs[1].named/costs[0].named, float64(costs[1].peak)/float64(costs[0].peak))
	return nil
}

// generate writes a correct MPI module of about the given size.
func generate(dir string, size int) (workload, error) {
	files := randprog.Large(1, generatedModule, size)
	total := 0
	for _, source := range files {
		total += bytes.Count(source, []byte("\n"))
	}
	if err := files.Write(dir); err != nil {
		return workload{}, err
	}
	name := fmt.Sprintf("MPI: %d lines, %d packages deep", total, len(files))
	return workload{name, dir, []string{"./..."}}, testenv.InitModule(dir, generatedModule)
}

// compare runs two tools in turn, and returns the median cost of each.
func compare(prepare func(workload) error, measure func(workload, string) (cost, error), w workload, first, second string) (a, b cost, err error) {
	costs := map[string][]cost{}
	for range max(1, *count) {
		if err := prepare(w); err != nil {
			return a, b, err
		}
		for _, tool := range []string{first, second} {
			c, err := measure(w, tool)
			if err != nil {
				return a, b, err
			}
			costs[tool] = append(costs[tool], c)
		}
	}
	return typical(costs[first]), typical(costs[second]), nil
}

// typical returns the median of each figure.
func typical(costs []cost) cost {
	var all, named []float64
	var peak []int64
	for _, c := range costs {
		all, named, peak = append(all, c.all), append(named, c.named), append(peak, c.peak)
	}
	return cost{harness.Median(all), harness.Median(named), harness.Median(peak)}
}
