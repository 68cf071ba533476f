//go:build unix

package blackbox_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/transport"
)

// programVar names the one of the programs that this binary runs as a rank, in place of its tests.
const programVar = "BLACKBOX_PROGRAM"

func TestMain(m *testing.M) {
	if name := os.Getenv(programVar); name != "" {
		fmt.Println("pid", os.Getpid())
		switch name {
		case "ignore":
			ignoreDeadlock()
		case "faulty":
			transport.Register(faulty)
			mpi.Main(ringAndSum)
		case "patient":
			mpi.Main(recvFromNext, mpi.WithoutDeadlockAbort())
		default:
			mpi.Main(programs[name])
		}
		return
	}
	var err error
	if binaries, err = os.MkdirTemp("", "blackbox"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaries)
	m.Run()
}

var programs = map[string]func(c *mpi.Comm) error{
	"boundaries": exchangeBoundaries,
	"window":     countWhileComputing,
	"holder":     dieHoldingALock,
	"ring":       ringAndSum,
	"traffic":    endlessTraffic,
	"huge":       sendHuge,
	"idle":       measureIdling,
	"deadlock":   deadlockBesideSignals,
	"endless":    endlessSelect,
	"locked":     lockedAmongIdleWorkers,
	"signal":     endedBySignal,
	"input":      waitForInput,
	"error":      failing(func(*mpi.Comm) error { return errors.New("trouble") }),
	"bad rank":   failing(func(c *mpi.Comm) error { return fmt.Errorf("step 3: %w", c.Send(1, 99, 0)) }),
	"panic":      failing(func(*mpi.Comm) error { panic("oops") }),
	"abort":      failing(func(c *mpi.Comm) error { c.Abort(7); return nil }),
	"exit 0":     failing(func(*mpi.Comm) error { os.Exit(0); return nil }),
	"exit 5":     failing(func(*mpi.Comm) error { os.Exit(5); return nil }),
	"kill":       failing(func(*mpi.Comm) error { syscall.Kill(os.Getpid(), syscall.SIGKILL); select {} }),
}

// faulty is a transport of high priority that can't start.
var faulty = transport.Component{
	Name:     "faulty",
	Priority: 90,
	Open: func(context.Context, transport.Config) (transport.Transport, error) {
		fmt.Println("opening faulty")
		return nil, errors.New("no such device")
	},
}

// failing lets rank 1 fail while rank 2 computes and the others wait, and has those say what they got.
func failing(fail func(c *mpi.Comm) error) func(c *mpi.Comm) error {
	return func(c *mpi.Comm) error {
		if err := c.Barrier(); err != nil {
			return told(err)
		}
		switch c.Rank() {
		case 1:
			return fail(c)
		case 2:
			time.Sleep(time.Hour)
		}
		return told(errOf(c.Recv(new(int), 2, 0)))
	}
}

func told(err error) error {
	fmt.Println("told of the failure:", errors.Is(err, mpi.ErrPeerLost) || errors.Is(err, mpi.ErrAborted))
	return err
}

// deadlockBesideSignals has the goroutines that os/signal and sync add to many programs.
func deadlockBesideSignals(c *mpi.Comm) (err error) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGUSR1)
	var wg sync.WaitGroup
	wg.Go(func() {
		if c.Rank() == 3 {
			err = recvFromNext(c)
		} else {
			err = c.BarrierTag("step") // @barriertag
		}
	})
	wg.Wait()
	return err
}

func stepLine() string { return testkit.Line("barriertag") }

func endlessSelect(c *mpi.Comm) error {
	if c.Rank() == 1 {
		select {}
	}
	return c.Barrier()
}

// lockedAmongIdleWorkers is in no MPI call on any rank.
func lockedAmongIdleWorkers(*mpi.Comm) error {
	var wg sync.WaitGroup
	var mu sync.Mutex
	jobs := make(chan int)
	for range 2000 {
		go func() { <-jobs }()
	}
	wg.Go(func() { mu.Lock() })
	wg.Go(func() { mu.Lock() })
	wg.Wait()
	return nil
}

// ignoreDeadlock takes no notice of errors.
func ignoreDeadlock() {
	env, _ := mpi.Init()
	for recvFromNext(env.World()) != nil {
		time.Sleep(time.Millisecond)
	}
}

// endedBySignal waits until it gets a signal.
func endedBySignal(c *mpi.Comm) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGUSR1)
	go func() {
		<-signals
		c.Send(1, 0, 0)
	}()
	return recvFromNext(c)
}

// waitForInput has all ranks wait until rank 0's standard input ends.
func waitForInput(c *mpi.Comm) error {
	if err := c.Barrier(); err != nil {
		return err
	}
	fmt.Println("rank", c.Rank(), "is", os.Getpid(), "and ready")
	if c.Rank() == 0 {
		io.ReadAll(os.Stdin)
	}
	return c.BarrierTag("input")
}

func endlessTraffic(c *mpi.Comm) error {
	n := c.Size()
	out, in := make([]byte, large), make([]byte, large)
	for round := 0; ; round++ {
		size, shift := 1<<(round%21), 1+round%(n-1)
		if _, err := c.Sendrecv(out[:size], (c.Rank()+shift)%n, 0, in, (c.Rank()+n-shift)%n, 0); err != nil {
			return err
		}
		if _, err := c.Iallreduce(out[:size], in[:size], mpi.Max).Wait(); err != nil {
			return err
		}
	}
}

func sendHuge(c *mpi.Comm) error {
	const size = 2<<30 + 4097
	if c.Rank() == 0 {
		return c.Send(pattern(size, 0), 1, 0)
	}
	var data []byte
	status, err := c.Recv(&data, 0, 0)
	if err != nil {
		return err
	}
	// The pattern repeats, so it equals itself shifted.
	if status.Count != size || !bytes.HasPrefix(data, pattern(251, 0)) || !bytes.HasPrefix(data, data[251:]) {
		return fmt.Errorf("the message came wrong, with status %+v", status)
	}
	return nil
}

// measureIdling prints the largest share of a core that a rank uses while it waits for a slow one.
func measureIdling(c *mpi.Comm) error {
	const period = 2 * time.Second
	used := func() time.Duration {
		var usage syscall.Rusage
		syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	before := used()
	if c.Rank() == 1 {
		time.Sleep(period)
	}
	if err := c.Barrier(); err != nil {
		return err
	}
	share, err := mpi.AllreduceValue(c, float64(used()-before)/float64(period), mpi.Max)
	if c.Rank() == 0 {
		fmt.Println("share", share)
	}
	return err
}
