//go:build linux

// Runtime compares the runtime with Debian's Open MPI and MPICH, and prints a Markdown table.
//
// Usage:
//
//	go run ./bench/runtime [-count N] [-only shm,patterns,crowded,tcp,windows,start] [-far NS] [-plot FILE]
//
// It builds c/peer.c with both libraries and runs it in turn with its twin in Go, on two cores
// and over loopback. A hypervisor may move the cores apart at any moment, which changes most
// figures severalfold. So a cache line is timed around each run, and the table has a half for
// near cores and one for far ones. Each figure is the median of the turns at its distance.
// Runs that shared the cores with other work do not count.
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
	count = flag.Int("count", 15, "the number of turns")
	only  = flag.String("only", "shm,patterns,crowded,tcp,windows,start", "the `setups` to run")
	plot  = flag.String("plot", "", "draw the ratios in this SVG `file`")
	limit = flag.Float64("far", 150, "call the cores far if a cache line takes this many `ns` between them")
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
type series struct {
	setup, name, contestant string
	distance                distance
}

// A distance is how far apart the two cores are.
type distance int

const (
	near distance = iota
	far
	distances
)

func (d distance) String() string { return [...]string{"near", "far"}[d] }

func distanceOf(line float64) distance {
	if line < *limit {
		return near
	}
	return far
}

func main() { harness.Main("runtime", benchmark) }

func benchmark(dir string) error {
	b := &bench{dir: dir, times: map[series][]float64{}}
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
	bars := b.print(chosen)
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
		return fmt.Sprintf("%.0f", microseconds)
	}
	return fmt.Sprintf("%.3g", microseconds)
}

// compare returns a row's four cells for one distance, and its ratio to the peers, or 0 if there is none.
func (b *bench) compare(r row, d distance) (cells string, ratio float64) {
	of := func(contestant string) float64 {
		names := r.peers
		if contestant == ours || names == nil {
			names = []string{r.name}
		}
		fastest := math.Inf(1)
		for _, name := range names {
			fastest = min(fastest, b.typical(series{r.setup, name, contestant, d}))
		}
		return fastest
	}
	verdict := ""
	switch {
	case math.IsInf(of(ours), 1):
	case !math.IsInf(of(memcpy), 1):
		verdict = fmt.Sprintf("%.2f of a memcpy", of(ours)/of(memcpy))
	case !math.IsInf(max(of(openMPI), of(mpich)), 1):
		ratio = of(ours) / min(of(openMPI), of(mpich))
		verdict = fmt.Sprintf("**%.2f**", ratio)
	}
	return fmt.Sprintf(" %s | %s | %s | %s |", format(of(ours)), format(of(openMPI)), format(of(mpich)), verdict), ratio
}

// print prints the rows of some setups, and returns their ratios to the peers.
func (b *bench) print(setups []string) (bars []bar) {
	var seen []distance
	heading := "| µs |"
	for d := range distances {
		if lines := b.lines[d]; len(lines) > 0 {
			fmt.Printf("%v: %d runs, in which a cache line took %.0f ns between the cores\n", d, len(lines), harness.Median(lines))
			seen, heading = append(seen, d), heading+fmt.Sprintf(" %v: mpivet | Open MPI | MPICH | ratio |", d)
		}
	}
	fmt.Printf("\n%s\n| --- |%s\n", heading, strings.Repeat(" ---: |", 4*len(seen)))
	for _, r := range rows {
		if !slices.Contains(setups, r.setup) {
			continue
		}
		line, ratios := "| "+r.title+" |", [distances]float64{}
		for _, d := range seen {
			cells, ratio := b.compare(r, d)
			line, ratios[d] = line+cells, ratio
		}
		if fmt.Println(line); ratios != [distances]float64{} {
			bars = append(bars, bar{r.title, ratios})
		}
	}
	return bars
}
