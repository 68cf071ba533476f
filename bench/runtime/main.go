//go:build linux

// Runtime compares the runtime with Debian's Open MPI and MPICH, and prints a Markdown table.
//
// Usage:
//
//	go run ./bench/runtime [-count N] [-only shm,crowded,tcp,windows,start] [-line MIN-MAX]
//
// It builds c/peer.c with both libraries and runs it in turn with its twin in Go, on two cores
// and over loopback. Each figure is the median of the turns.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/bench/internal/harness"
)

var (
	count = flag.Int("count", 5, "the number of turns")
	only  = flag.String("only", "shm,crowded,tcp,windows,start", "the `setups` to run")
	line  = flag.String("line", "", "repeat a run on two ranks unless a cache line takes `MIN-MAX` ns between the cores before and after it")
)

// A row is one line of the table.
type row struct {
	title  string
	setup  string
	name   string // as the programs print it
	target float64
}

var rows = []row{
	{"ping-pong, 8 B", "shm", "pingpong 8", 1},
	{"ping-pong, 4 KiB", "shm", "pingpong 4096", 1},
	{"ping-pong, 64 KiB", "shm", "pingpong 65536", 0.7},
	{"ping-pong, 4 MiB", "shm", "pingpong 4194304", 0.7},
	{"the same between `mpi.Alloc` buffers", "shm", "pingpong-alloc 4194304", 1.3},
	{"nonblocking exchange, 8 KiB", "shm", "exchange 8192", 1},
	{"barrier", "shm", "barrier 0", 0.8},
	{"allreduce, 8 B", "shm", "allreduce 8", 0.8},
	{"allreduce, 1 MiB of float64", "shm", "allreduce 1048576", 0.8},
	{"barrier, 8 ranks on 2 cores", "crowded", "barrier 0", 1},
	{"allreduce, 8 B, 8 ranks on 2 cores", "crowded", "allreduce 8", 1},
	{"ping-pong over TCP, 8 B", "tcp", "pingpong 8", 1.2},
	{"ping-pong over TCP, 4 MiB", "tcp", "pingpong 4194304", 1.2},
	{"window: put of 8 B, with flush", "windows", "put 8", 0.5},
	{"window: put of 1 MiB, with flush", "windows", "put 1048576", 1},
	{"window: fetch-and-add", "windows", "fetchadd 8", 0.5},
	{"window: put of 8 B, with fence", "windows", "putfence 8", 0.7},
	{"start and finish 12 ranks", "start", wallTime, 0.15},
}

// The contestants.
const (
	ours    = "mpivet"
	openMPI = "Open MPI"
	mpich   = "MPICH"
	memcpy  = "memcpy"
)

// A series is the times of one contestant in one row, in microseconds.
type series struct{ setup, name, contestant string }

func main() { harness.Main("runtime", benchmark) }

func benchmark(dir string) error {
	b := &bench{dir: dir, times: map[series][]float64{}, maxLine: math.Inf(1)}
	if _, err := fmt.Sscanf(*line, "%g-%g", &b.minLine, &b.maxLine); *line != "" && err != nil {
		return fmt.Errorf("-line %s is not a range such as 0-150", *line)
	}
	chosen := strings.Split(*only, ",")
	for _, name := range chosen {
		if setups[name] == nil {
			return fmt.Errorf("-only: there is no setup %q", name)
		}
	}
	if err := b.prepare(); err != nil {
		return err
	}
	for turn := range *count {
		log.Printf("turn %d of %d", turn+1, *count)
		for _, name := range chosen {
			for _, r := range setups[name] {
				if err := b.measure(name, r); err != nil {
					return err
				}
			}
		}
	}
	b.print()
	return nil
}

// typical returns the median of a series, or infinity if it was not run.
func (b *bench) typical(s series) float64 {
	if len(b.times[s]) == 0 {
		return math.Inf(1)
	}
	return harness.Median(b.times[s])
}

func format(microseconds float64) string {
	switch {
	case math.IsInf(microseconds, 1):
		return ""
	case microseconds >= 10_000:
		return fmt.Sprintf("%.0f ms", microseconds/1000)
	case microseconds >= 100:
		return fmt.Sprintf("%.0f µs", microseconds)
	}
	return fmt.Sprintf("%.3g µs", microseconds)
}

func (b *bench) print() {
	fmt.Println("| row | mpivet | Open MPI | MPICH | ratio | target |\n| --- | --- | --- | --- | --- | --- |")
	for _, r := range rows {
		of := func(contestant string) float64 { return b.typical(series{r.setup, r.name, contestant}) }
		if math.IsInf(of(ours), 1) {
			continue
		}
		ratio := of(ours) / min(of(openMPI), of(mpich), of(memcpy))
		verdict := fmt.Sprintf("%.2f", ratio)
		if yardstick := format(of(memcpy)); yardstick != "" {
			verdict += " memcpys of " + yardstick
		}
		if ratio > r.target {
			verdict = "**" + verdict + ", missed**"
		}
		fmt.Printf("| %s | %s | %s | %s | %s | %.2g |\n",
			r.title, format(of(ours)), format(of(openMPI)), format(of(mpich)), verdict, r.target)
	}
	if len(b.lines) > 0 {
		fmt.Printf("\nA bare cache line took %.0f to %.0f ns between the cores, %.0f in the median.\n",
			slices.Min(b.lines), slices.Max(b.lines), harness.Median(b.lines))
	}
}
