// Queue counts primes by their last digit. The ranks take chunks of numbers from a shared counter, so a
// slow chunk holds up nobody, and no rank is spent on handing out work.
//
//	mpigo -n 4 ./examples/queue -n 10000000
package main

import (
	"flag"
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var limit = flag.Int("n", 1_000_000, "count the primes below this `number`")

const chunk = 1000

// Rank 0's part of the window holds the start of the next chunk, and then a count for each digit.
const (
	home     = 0
	nextAt   = 0
	countsAt = 1
	digits   = 10
)

func main() {
	flag.Parse()
	mpi.Main(run)
}

func run(world *mpi.Comm) error {
	size := 0
	if world.Rank() == home {
		size = countsAt + digits
	}
	w, err := mpi.NewWindow[int](world, size)
	if err != nil {
		return err
	}
	if err := work(w); err != nil {
		return err
	}
	// Each rank has completed its own accesses, so after the barrier all are complete.
	if err := world.Barrier(); err != nil {
		return err
	}
	if world.Rank() == home {
		report(w.Local()[countsAt:])
	}
	return w.Free()
}

func work(w *mpi.Window[int]) error {
	if err := w.RLock(home); err != nil {
		return err
	}
	counts := make([]int, digits)
	for {
		start, err := w.FetchAndOp(chunk, mpi.Sum, home, nextAt)
		if err != nil {
			return err
		}
		if start >= *limit {
			break
		}
		for n := start; n < min(start+chunk, *limit); n++ {
			if isPrime(n) {
				counts[n%digits]++
			}
		}
	}
	if err := w.Accumulate(counts, mpi.Sum, home, countsAt); err != nil {
		return err
	}
	return w.Unlock(home)
}

func isPrime(n int) bool {
	for d := 2; d*d <= n; d++ {
		if n%d == 0 {
			return false
		}
	}
	return n > 1
}

func report(counts []int) {
	total := 0
	for _, n := range counts {
		total += n
	}
	fmt.Printf("there are %d primes below %d\nby their last digit: %v\n", total, *limit, counts)
}
