//go:build linux

// Runtime compares the runtime with Debian's Open MPI and MPICH, and prints a Markdown table.
//
// Usage:
//
//	go run ./bench/runtime [-count N] [-only shm,patterns,crowded,tcp,windows,start] [-line MIN-MAX] [-plot FILE]
//
// It builds c/peer.c with both libraries and runs it in turn with its twin in Go, on two cores
// and over loopback. Each figure is the median of the turns.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/bench/internal/harness"
)

var (
	count = flag.Int("count", 5, "the number of turns")
	only  = flag.String("only", "shm,patterns,crowded,tcp,windows,start", "the `setups` to run")
	plot  = flag.String("plot", "", "draw the ratios in this SVG `file`")
	line  = flag.String("line", "", "repeat a run on two ranks unless a cache line takes `MIN-MAX` ns between the cores before and after it")
)

// A row is one line of the table.
type row struct {
	title string
	setup string
	name  string   // as the programs print it
	peers []string // the rows of the peers that it is compared with, if not the one of its name
}

var rows = []row{
	{"ping-pong, 8 B", "shm", "pingpong 8", nil},
	{"ping-pong, 4 KiB", "shm", "pingpong 4096", nil},
	{"ping-pong, 64 KiB", "shm", "pingpong 65536", nil},
	{"ping-pong, 4 MiB", "shm", "pingpong 4194304", nil},
	{"ping-pong between Alloc buffers, 4 MiB", "shm", "pingpong-alloc 4194304", nil},
	{"two-way exchange by requests, 8 KiB", "shm", "exchange 8192", nil},
	{"barrier", "shm", "barrier 0", nil},
	{"allreduce, 8 B", "shm", "allreduce 8", nil},
	{"allreduce, 1 MiB of float64", "shm", "allreduce 1048576", nil},
	{"broadcast, 8 B", "patterns", "bcast 8", nil},
	{"broadcast, 1 MiB", "patterns", "bcast 1048576", nil},
	{"all-to-all, 64 KiB", "patterns", "alltoall 65536", nil},
	{"nonblocking allreduce, 8 B", "patterns", "iallreduce 8", nil},
	{"halo step with an exchange, 16³", "patterns", "halo_types 16", []string{"halo_types 16", "halo_requests 16"}},
	{"halo step with an exchange, 64³", "patterns", "halo_types 64", []string{"halo_types 64", "halo_requests 64"}},
	{"halo step with requests, 16³", "patterns", "halo_requests 16", nil},
	{"halo step with requests, 64³", "patterns", "halo_requests 64", nil},
	{"halo step with requests on views, 16³", "patterns", "halo_views 16", []string{"halo_types 16"}},
	{"halo step with requests on views, 64³", "patterns", "halo_views 64", []string{"halo_types 64"}},
	{"barrier, 8 ranks on 2 cores", "crowded", "barrier 0", nil},
	{"allreduce, 8 B, 8 ranks on 2 cores", "crowded", "allreduce 8", nil},
	{"ping-pong over TCP, 8 B", "tcp", "pingpong 8", nil},
	{"ping-pong over TCP, 4 MiB", "tcp", "pingpong 4194304", nil},
	{"window: put of 8 B, with flush", "windows", "put 8", nil},
	{"window: put of 1 MiB, with flush", "windows", "put 1048576", nil},
	{"window: fetch-and-add", "windows", "fetchadd 8", nil},
	{"window: put of 8 B, with fence", "windows", "putfence 8", nil},
	{"start and finish 12 ranks", "start", wallTime, nil},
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
	bars := b.print()
	if *plot == "" {
		return nil
	}
	return os.WriteFile(*plot, draw(bars), 0o666)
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

// print prints the table, and returns its ratios to the peers.
func (b *bench) print() (bars []bar) {
	fmt.Println("| row | mpivet | Open MPI | MPICH | ratio |\n| --- | --- | --- | --- | --- |")
	for _, r := range rows {
		of := func(contestant string) float64 {
			if contestant == ours || r.peers == nil {
				return b.typical(series{r.setup, r.name, contestant})
			}
			fastest := math.Inf(1)
			for _, name := range r.peers {
				fastest = min(fastest, b.typical(series{r.setup, name, contestant}))
			}
			return fastest
		}
		if math.IsInf(of(ours), 1) {
			continue
		}
		ratio := of(ours) / min(of(openMPI), of(mpich), of(memcpy))
		verdict := fmt.Sprintf("%.2f", ratio)
		if yardstick := format(of(memcpy)); yardstick != "" {
			verdict += " of a memcpy, which takes " + yardstick
		} else {
			bars = append(bars, bar{r.title, ratio})
		}
		fmt.Printf("| %s | %s | %s | %s | %s |\n", r.title, format(of(ours)), format(of(openMPI)), format(of(mpich)), verdict)
	}
	if len(b.lines) > 0 {
		fmt.Printf("\nA bare cache line took %.0f to %.0f ns between the cores, %.0f in the median.\n",
			slices.Min(b.lines), slices.Max(b.lines), harness.Median(b.lines))
	}
	return bars
}
