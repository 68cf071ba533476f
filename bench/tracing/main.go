// Tracing measures what the profile and the trace cost, and prints Markdown tables.
//
// Usage:
//
//	go run ./bench/tracing [-rounds N]
//
// The cost of having them switched off is measured against a build from which their hooks are cut.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mpivet/mpivet/bench/internal/harness"
	"github.com/mpivet/mpivet/internal/testenv"
)

var rounds = flag.Int("rounds", 9, "take the median of this many runs")

func main() { harness.Main("tracing", benchmark) }

func benchmark(dir string) error {
	if *rounds < 1 {
		return errors.New("-rounds must be at least 1")
	}
	in := func(name string) string { return filepath.Join(dir, name) }
	overlay, err := cutHooks(dir)
	if err == nil {
		err = harness.RunAll(
			[]string{"go", "build", "-o", dir, "./cmd/mpigo", "./examples/halo", "./bench/tracing/calls"},
			[]string{"go", "build", "-o", in("bare"), "-overlay", overlay, "./bench/tracing/calls"})
	}
	if err != nil {
		return err
	}
	mpigo := func(args ...string) []string { return append([]string{in("mpigo"), "-n", "2"}, args...) }

	fmt.Println("| ns for each call, 8 B | no hooks | off | `-profile` | `-trace` |\n| --- | ---: | ---: | ---: | ---: |")
	for _, loop := range []string{"ping-pong", "requests", "allreduce"} {
		ns, err := compare(printed, mpigo(in("bare"), loop), mpigo(in("calls"), loop),
			mpigo("-profile", in("calls"), loop), mpigo("-trace", in("trace"), in("calls"), loop))
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f | %.0f | %.0f | %.0f |\n", loop, ns[0], ns[1], ns[2], ns[3])
	}

	fmt.Println("\n| halo, whole job | off | `-profile` over off | `-trace` over off |\n| --- | ---: | ---: | ---: |")
	for _, size := range [][2]string{{"16", "20000"}, {"48", "3000"}, {"128", "100"}} {
		halo := []string{in("halo"), "-n", size[0], "-steps", size[1]}
		s, err := compare(elapsed, mpigo(halo...), mpigo(slices.Concat([]string{"-profile"}, halo)...),
			mpigo(slices.Concat([]string{"-trace", in("trace")}, halo)...))
		if err != nil {
			return err
		}
		fmt.Printf("| %s³, %s steps | %.2f s | %.3f | %.3f |\n", size[0], size[1], s[0], s[1]/s[0], s[2]/s[0])
	}
	return nil
}

// A meter gives a run's figure.
type meter func(output string, took time.Duration) (float64, error)

func printed(output string, _ time.Duration) (float64, error) {
	return strconv.ParseFloat(strings.TrimSpace(output), 64)
}

func elapsed(_ string, took time.Duration) (float64, error) { return took.Seconds(), nil }

// compare runs the commands in turn, so that a change in load falls on all alike, and returns their medians.
func compare(read meter, commands ...[]string) (medians []float64, _ error) {
	samples := make([][]float64, len(commands))
	for range *rounds {
		for i, command := range commands {
			start := time.Now()
			output, err := harness.Run(command...)
			if err != nil {
				return nil, err
			}
			figure, err := read(output, time.Since(start))
			if err != nil {
				return nil, err
			}
			// Deleting a long trace is not the next run's work.
			if at := slices.Index(command, "-trace"); at >= 0 {
				os.Remove(command[at+1])
			}
			samples[i] = append(samples[i], figure)
		}
	}
	for _, list := range samples {
		medians = append(medians, harness.Median(list))
	}
	return medians, nil
}

// cutHooks returns an overlay for the go command in which each test for hooks is a constant.
func cutHooks(dir string) (string, error) {
	absent, present := regexp.MustCompile(`\b(\w+\.)+hooks == nil`), regexp.MustCompile(`\b((\w+\.)+hooks|h) != nil`)
	files, _ := filepath.Glob(filepath.Join(testenv.Root(), "runtime", "internal", "comm", "*.go"))
	replace := map[string]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err == nil && present.Match(text) {
			replace[file] = filepath.Join(dir, filepath.Base(file))
			err = os.WriteFile(replace[file], absent.ReplaceAll(present.ReplaceAll(text, []byte("false")), []byte("true")), 0o666)
		}
		if err != nil {
			return "", err
		}
	}
	if len(replace) == 0 {
		return "", errors.New("package comm has no tests for hooks to cut")
	}
	text, _ := json.Marshal(map[string]any{"Replace": replace})
	path := filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, text, 0o666)
}
