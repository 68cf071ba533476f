// Job behaves in the way that its first argument names.
package main

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// handle is native.Handle, in the build that imports that package.
var handle func(*mpi.Comm) (int32, error)

func main() {
	act := os.Args[1]
	if act == "absent" && os.Getenv("PMI_RANK")+os.Getenv("PMIX_RANK") == "2" {
		time.Sleep(time.Hour)
	}
	mpi.Main(func(world *mpi.Comm) error {
		switch act {
		case "mismatch":
			if world.Rank() < 2 {
				return world.BarrierTag("step")
			}
			return world.BarrierTag("output")
		case "deadlock":
			_, err := world.Recv(new(int), (world.Rank()+1)%world.Size(), 0)
			return err
		case "abort":
			if err := listProcesses(world); err != nil {
				return err
			}
			if world.Rank() == 2 {
				world.Abort(42)
			}
			time.Sleep(time.Hour)
		case "busy", "idle":
			return exchange(world, act == "idle")
		case "handle":
			if _, err := handle(world); err != nil {
				return err
			}
		case "signals":
			return signals(world)
		}
		total, err := mpi.AllreduceValue(world, 1, mpi.Sum)
		if world.Rank() == 0 {
			fmt.Println("ranks:", total)
		}
		return err
	})
}

// exchange talks to the rank half the job away, for ever. An idle job
// sends nothing after the first round, in which rank 0 lists the process ids.
func exchange(world *mpi.Comm, idle bool) error {
	peer := (world.Rank() + world.Size()/2) % world.Size()
	out, in := make([]byte, 1<<20), make([]byte, 1<<20)
	for round := 0; ; round++ {
		if _, err := world.Sendrecv(out, peer, 0, in, peer, 0); err != nil {
			return err
		}
		if round == 0 {
			if err := listProcesses(world); err != nil {
				return err
			}
		}
		if idle && world.Rank() > peer {
			time.Sleep(time.Hour)
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func listProcesses(world *mpi.Comm) error {
	pids := make([]int, world.Size())
	if err := world.Gather(os.Getpid(), pids, 0); err != nil {
		return err
	}
	if world.Rank() == 0 {
		fmt.Println("running:", pids)
	}
	return world.Barrier()
}

// signals checks that Go still handles signals once the libraries are loaded.
func signals(world *mpi.Comm) error {
	caught := make(chan os.Signal, 1)
	for _, sig := range []syscall.Signal{syscall.SIGHUP, syscall.SIGUSR1} {
		signal.Notify(caught, sig)
		syscall.Kill(os.Getpid(), sig)
		<-caught
	}
	defer func() {
		_, ok := recover().(runtime.Error)
		fmt.Println("recovered:", ok)
	}()
	if err := world.Barrier(); err != nil {
		return err
	}
	var nowhere *int
	*nowhere = 1
	return nil
}
