// Farm hands out tasks of uneven cost to whichever rank is free. Each task is a number to
// factor, and some fail. It shows Recv, which takes the next message of any field.
//
//	go run ./cmd/mpigo -n 4 ./examples/farm
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/mpivet/mpivet/runtime/mpi"
)

//go:generate go tool mpigen

//mpi:scope Farm
type farm struct {
	// From the manager to a worker.
	Task int      `mpi:"message"`
	Stop struct{} `mpi:"message"`

	// From a worker to the manager.
	Result  result `mpi:"message"`
	Failure error  `mpi:"message"`
}

type result struct {
	Number  int
	Factors []int
}

const manager = 0

func main() {
	mpi.Main(func(world *mpi.Comm) error {
		return run(world, []int{360, 1_000_003, -7, 600_851_475, 97, 0, 1 << 20}, os.Stdout)
	})
}

func run(world *mpi.Comm, tasks []int, out io.Writer) error {
	f, err := NewFarm(world)
	if err != nil {
		return err
	}
	defer f.Free()
	switch {
	case f.Size() == 1:
		return errors.New("a farm needs a manager and at least one worker; run it with mpigo -n 2 or more")
	case f.Rank() == manager:
		return manage(f, tasks, out)
	}
	return work(f)
}

func manage(f *Farm, tasks []int, out io.Writer) error {
	busy := 0
	assign := func(worker int) error {
		if len(tasks) == 0 {
			return f.SendStop(struct{}{}, worker)
		}
		task := tasks[0]
		tasks, busy = tasks[1:], busy+1
		return f.SendTask(task, worker)
	}
	for worker := 1; worker < f.Size(); worker++ {
		if err := assign(worker); err != nil {
			return err
		}
	}
	for ; busy > 0; busy-- {
		message, status, err := f.Recv(mpi.AnySource)
		if err != nil {
			return err
		}
		switch m := message.(type) {
		case FarmResult:
			fmt.Fprintln(out, m.Value.Number, "has the factors", m.Value.Factors)
		case FarmFailure:
			if !errors.Is(m.Value, strconv.ErrRange) {
				return m.Value
			}
			fmt.Fprintln(out, "skipped:", m.Value)
		}
		if err := assign(status.Source); err != nil {
			return err
		}
	}
	return nil
}

// work gets tasks and Stop in the order sent, so it can never stop with a task left.
func work(f *Farm) error {
	for {
		message, _, err := f.Recv(manager)
		if err != nil {
			return err
		}
		switch m := message.(type) {
		case FarmTask:
			if err := answer(f, m.Value); err != nil {
				return err
			}
		case FarmStop:
			return nil
		}
	}
}

func answer(f *Farm, n int) error {
	if n < 1 {
		return f.SendFailure(fmt.Errorf("factoring %d: %w", n, strconv.ErrRange), manager)
	}
	return f.SendResult(result{n, factors(n)}, manager)
}

func factors(n int) (primes []int) {
	for p := 2; p*p <= n; p++ {
		for ; n%p == 0; n /= p {
			primes = append(primes, p)
		}
	}
	if n > 1 {
		primes = append(primes, n)
	}
	return primes
}
