//go:build linux

// Footprint prints a table row with what a rank costs: its share of memory after more and more
// traffic, and its share of a core while it waits. Run it under mpigo.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		started := memory(world)
		talk(world, 1)
		neighbours := memory(world)
		talk(world, world.Size()/2)
		everyone := memory(world)
		idle := waitingCost(world)
		if world.Rank() == 0 {
			fmt.Printf("| %d | %.1f MiB | %.1f MiB | %.1f MiB | %.2f%% |\n", world.Size(), started, neighbours, everyone, 100*idle)
		}
		return nil
	})
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// talk sends the ranks within a distance enough frames to go round any ring.
func talk(c *mpi.Comm, reach int) {
	out, in := make([]byte, 1024), make([]byte, 1024)
	for d := -reach; d <= reach; d++ {
		dest, source := (c.Rank()+d+c.Size())%c.Size(), (c.Rank()-d+c.Size())%c.Size()
		var sends []*mpi.Request
		for range 300 {
			sends = append(sends, c.Isend(out, dest, 0))
		}
		for range sends {
			_, err := c.Recv(in, source, 0)
			check(err)
		}
		check(mpi.WaitAll(sends...))
	}
}

// memory returns the ranks' mean proportional set size in MiB, without the program's own file.
func memory(c *mpi.Comm) float64 {
	check(c.Barrier())
	runtime.GC() // with the next, empties the pools
	debug.FreeOSMemory()
	rollup, err := os.ReadFile("/proc/self/smaps_rollup")
	check(err)
	mine := 0.0
	for line := range strings.Lines(string(rollup)) {
		var name string
		var kib float64
		if fmt.Sscan(line, &name, &kib); name == "Pss_Anon:" || name == "Pss_Shmem:" {
			mine += kib / 1024
		}
	}
	sum, err := mpi.AllreduceValue(c, mine, mpi.Sum)
	check(err)
	return sum / float64(c.Size())
}

// waitingCost returns the largest share of a core that a rank uses while it waits for the last.
func waitingCost(c *mpi.Comm) float64 {
	const pause = 5 * time.Second
	before := cpuTime()
	if c.Rank() == c.Size()-1 {
		time.Sleep(pause)
	}
	check(c.Barrier())
	share, err := mpi.AllreduceValue(c, (cpuTime()-before).Seconds()/pause.Seconds(), mpi.Max)
	check(err)
	return share
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
