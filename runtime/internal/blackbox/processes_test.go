//go:build unix

package blackbox_test

import (
	"flag"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mpivet/mpivet/runtime/mpitest"
)

var (
	starts = flag.Int("starts", 3, "jobs of 12 ranks to start on each transport")
	kills  = flag.Int("kills", 3, "jobs in which to kill a rank at a random moment, on each transport")
	huge   = flag.Bool("huge", false, "send a message above 2 GiB, which needs 5 GiB of memory")
)

const shortDelay = "MPIVET_DEADLOCK_DELAY=100ms"

func TestBoundarySizesBetweenProcesses(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		startProgram(t, 2, "boundaries", transport).expect(0)
	})
}

func TestHugeMessage(t *testing.T) {
	if !*huge {
		t.Skip("needs -huge")
	}
	eachTransport(t, func(t *testing.T, transport string) { startProgram(t, 2, "huge", transport).expect(0) })
	mpitest.Run(t, 2, sendHuge)
}

func TestStarts(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		for range *starts {
			startProgram(t, 12, "ring", transport).expect(0)
		}
	})
}

// TestKills strikes from the moment that the first rank starts, so some kills land in Init.
func TestKills(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		random := rand.New(rand.NewPCG(3, 4))
		for range *kills {
			j := startProgram(t, 6, "traffic", transport)
			pids := j.pids(1 + random.IntN(6))
			time.Sleep(time.Duration(random.Int64N(1 << (20 + random.IntN(9)))))
			ok(t, syscall.Kill(pids[random.IntN(len(pids))], syscall.SIGKILL))
			j.expect(128+9, `mpigo: rank \d was killed by signal 9`)
		}
	})
}

func TestFailureEndsTheJob(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		for program, code := range map[string]int{"error": 1, "panic": 2, "abort": 7, "exit 0": 1, "exit 5": 5, "kill": 128 + 9} {
			t.Run(program, func(t *testing.T) {
				t.Parallel()
				j := startProgram(t, 4, program, transport)
				j.expect(code, "mpigo: rank 1 ")
				if text := j.text(); strings.Count(text, "mpigo: ") != 1 || strings.Count(text, "told of the failure: true") < 2 || strings.Contains(text, ": false") {
					t.Errorf("want one report, and ErrPeerLost or ErrAborted on the ranks that wait:\n%s", text)
				}
			})
		}
	})
}

func TestAbortNamesTheRankOnce(t *testing.T) {
	startProgram(t, 3, "bad rank").expect(1, `rank 1 aborted the job with exit code 1: step 3: Send at programs_test.go`)
}

func TestDeadlockBetweenProcesses(t *testing.T) {
	picture := []string{`ranks 0-2, 4-11: BarrierTag\("step"\) at ` + stepLine(), "rank 3: Recv at " + recvLine()}
	eachTransport(t, func(t *testing.T, transport string) {
		j := startProgram(t, 12, "deadlock", transport, shortDelay)
		j.expect(1, picture...)
		equal(t, strings.Count(j.text(), "mpi: deadlock: all 12 ranks"), 1, "pictures")

		j = startProgram(t, 12, "deadlock", transport, shortDelay, "MPIVET_DEADLOCK=print")
		j.await("The job goes on: MPIVET_DEADLOCK=print", 1)
		ok(t, j.cmd.Process.Signal(syscall.SIGTERM))
		j.expect(128+int(syscall.SIGTERM), picture...)
	})
}

func TestDeadlocksAmongGoroutines(t *testing.T) {
	for program, want := range map[string]string{
		"endless": `rank 1: not in a blocking MPI call \(blocked for ever at programs_test.go`,
		"locked":  `ranks 0-2: not in a blocking MPI call \(sync.WaitGroup.Wait at .*\n.*other goroutines wait \(sync.Mutex.Lock at programs_test.go`,
	} {
		startProgram(t, 3, program, shortDelay).expect(1, "mpi: deadlock", want)
	}
}

func TestWaitForASignalEndsNoJob(t *testing.T) {
	j := startProgram(t, 1, "signal", shortDelay)
	j.await("a signal may come", 2) // the second note comes after many surveys
	ok(t, syscall.Kill(j.pids(1)[0], syscall.SIGUSR1))
	j.expect(0)
}

func TestWithoutDeadlockAbort(t *testing.T) {
	j := startProgram(t, 1, "patient", shortDelay)
	j.await("The job goes on: MPIVET_DEADLOCK=print", 1)
	ok(t, j.cmd.Process.Signal(syscall.SIGTERM))
	j.expect(128 + int(syscall.SIGTERM))
}

func TestChoiceOfTransports(t *testing.T) {
	startProgram(t, 2, "ring", "MPIVET_TRANSPORT=^shm").expect(0)
	startProgram(t, 2, "ring", "MPIVET_TRANSPORT=smh").expect(1, "smh", "shm, .*tcp")
	startProgram(t, 2, "ring", "MPIVET_TRANSPORT=^shm,tcp").expect(1, "leaves no transport")
}

func TestTransportThatCannotStart(t *testing.T) {
	j := startProgram(t, 4, "faulty", "MPIVET_TRANSPORT=")
	j.expect(0, "warning: the faulty transport can't start on rank 0: no such device")
	equal(t, strings.Count(j.text(), "warning"), 1, "warnings")

	j = startProgram(t, 4, "faulty", "MPIVET_TRANSPORT=^faulty")
	j.expect(0)
	equal(t, strings.Count(j.text(), "faulty"), 0, "signs of an excluded transport")
}

func TestBadDeadlockSettings(t *testing.T) {
	startProgram(t, 2, "ring", "MPIVET_DEADLOCK=never").expect(1, `"never" is not abort, print or off`)
	startProgram(t, 2, "ring", "MPIVET_DEADLOCK_DELAY=5").expect(1, `"5" is not a positive duration`)
}

func TestPictureOnDemand(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		j := startProgram(t, 4, "input", transport, shortDelay)
		j.await("ready\n", 4)
		// The ranks block in their own time, so ask until they have.
		for n := 1; !strings.Contains(j.text(), `ranks 1-3: BarrierTag("input") at `); n++ {
			ok(t, j.cmd.Process.Signal(syscall.SIGQUIT))
			j.await("what each rank is doing\n", n)
		}
		ok(t, j.stdin.Close())
		j.expect(0, `rank 0: not in a blocking MPI call \(`)
	})
}
