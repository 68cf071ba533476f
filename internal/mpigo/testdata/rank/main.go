// Rank behaves in the way that its first argument names.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() {
	act, args := os.Args[1], os.Args[2:]
	switch {
	case act == "child" || act == "absent" && os.Getenv("MPIGO_RANK") >= "2":
		time.Sleep(time.Hour)
	case act == "early" && os.Getenv("MPIGO_RANK") == "1":
		code, _ := strconv.Atoi(args[0])
		os.Exit(code)
	}
	signals := make(chan os.Signal, 4)
	if act == "checkpoint" || act == "flush" {
		signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT, syscall.SIGUSR1, syscall.SIGUSR2)
	}
	if act == "procs" && len(args) > 0 {
		n, _ := strconv.Atoi(args[0])
		runtime.GOMAXPROCS(n)
	}
	mpi.Main(func(world *mpi.Comm) error {
		switch act {
		case "hello":
			fmt.Printf("%d of %d %q\n", world.Rank(), world.Size(), args)
		case "input":
			input, err := io.ReadAll(os.Stdin)
			fmt.Printf("%d read %q\n", world.Rank(), input)
			return err
		case "lines":
			return writeLines(world)
		case "fail":
			return fail(world, args[0])
		case "deadlock":
			_, err := world.Recv(new(int), 1-world.Rank(), 0)
			return err
		case "checkpoint":
			return checkpoint(world, signals, args[0])
		case "flush":
			return flush(world, signals)
		case "ring":
			return ring(world)
		case "procs":
			fmt.Println(runtime.GOMAXPROCS(0), "of", runtime.NumCPU())
		case "flood":
			for {
				fmt.Println(strings.Repeat("x", 1000))
			}
		case "hang":
			return hang(world)
		}
		return world.Barrier()
	})
	if act == "late" && os.Getenv("MPIGO_RANK") == "1" {
		os.Exit(6)
	}
}

// writeLines writes lines in pieces, while the other ranks do the same.
func writeLines(world *mpi.Comm) error {
	for _, size := range []int{1, 3000, 100_000} {
		for range 3 {
			os.Stdout.WriteString(strings.Repeat(strconv.Itoa(world.Rank()), size))
			if err := world.Barrier(); err != nil {
				return err
			}
		}
		fmt.Println()
	}
	return nil
}

// fail ends rank 1, while rank 0 waits for it and the rest compute.
func fail(world *mpi.Comm, how string) error {
	if err := world.Barrier(); err != nil {
		return err
	}
	if world.Rank() == 0 {
		_, err := world.Recv(new(int), 1, 0)
		return err
	}
	if world.Rank() > 1 {
		time.Sleep(time.Hour)
	}
	switch how {
	case "error":
		return errors.New("no convergence")
	case "abort":
		world.Abort(42)
	case "fatal":
		log.Fatal("last words")
	case "exit0":
		os.Exit(0)
	case "panic":
		go func() { panic("out of cheese") }()
	case "kill":
		self, _ := os.FindProcess(os.Getpid())
		self.Kill()
	}
	time.Sleep(time.Hour)
	return nil
}

// hang starts a child, prints both process ids and waits for rank 1, which computes for ever.
func hang(world *mpi.Comm) error {
	child := exec.Command(os.Args[0], "child")
	if err := child.Start(); err != nil {
		return err
	}
	if err := world.Barrier(); err != nil {
		return err
	}
	fmt.Println(os.Getpid(), child.Process.Pid)
	if world.Rank() == 1 {
		time.Sleep(time.Hour)
	}
	_, err := world.Recv(new(int), 1, 77)
	return err
}

// checkpoint names each signal, and after one that ends the job takes a while to save its work.
func checkpoint(world *mpi.Comm, signals <-chan os.Signal, takes string) error {
	if err := world.Barrier(); err != nil {
		return err
	}
	fmt.Println("ready")
	for sig := range signals {
		if fmt.Println(sig); sig == syscall.SIGTERM || sig == syscall.SIGINT {
			break
		}
	}
	d, err := time.ParseDuration(takes)
	if err != nil {
		return errors.New("the disk is full")
	}
	time.Sleep(d)
	defer fmt.Println("written")
	return world.Barrier()
}

// flush fails on rank 0, while rank 1 waits for it and rank 2 for a signal.
func flush(world *mpi.Comm, signals <-chan os.Signal) error {
	switch world.Rank() {
	case 0:
		return errors.New("no convergence")
	case 1:
		defer func() {
			time.Sleep(2200 * time.Millisecond)
			fmt.Println("rank 1 flushed after", len(signals), "signals")
		}()
		return world.Barrier()
	}
	fmt.Println("rank 2 flushed on", <-signals)
	return nil
}

// ring passes on a message that is long enough to be copied straight from the sender.
func ring(world *mpi.Comm) error {
	rank, size := world.Rank(), world.Size()
	out, in := bytes.Repeat([]byte{byte(rank)}, 4<<20), make([]byte, 4<<20)
	send := world.Isend(out, (rank+1)%size, 0)
	if _, err := world.Recv(in, mpi.AnySource, 0); err != nil {
		return err
	}
	if bytes.Count(in, in[:1]) == len(in) {
		fmt.Println(rank, "got", in[0])
	}
	return mpi.WaitAll(send)
}
