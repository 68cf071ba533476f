//go:build unix && integration

package blackbox_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestManyProcesses(t *testing.T) {
	eachTransport(t, func(t *testing.T, transport string) {
		startProgram(t, 64, "ring", transport).expect(0)
	})
	startProgram(t, 64, "deadlock").expect(1, `ranks 0-2, 4-63: BarrierTag\("step"\) at `+stepLine())
}

func TestIgnoredDeadlockEndsTheJob(t *testing.T) {
	t.Parallel()
	startProgram(t, 2, "ignore", shortDelay).expect(1, "aborted the job.*mpi: deadlock")
}

func TestStoppedRankIsNamed(t *testing.T) {
	t.Parallel()
	j := startProgram(t, 3, "input", shortDelay)
	j.await("ready\n", 3)
	stopped, _ := strconv.Atoi(j.await(`rank 2 is (\d+)`, 1)[0][1])
	ok(t, syscall.Kill(stopped, syscall.SIGSTOP))
	j.await(`has not answered(.*\n)+  rank 2: no answer`, 1)
	ok(t, syscall.Kill(stopped, syscall.SIGCONT))
	ok(t, j.stdin.Close())
	j.expect(0)
}

func TestIdleCost(t *testing.T) {
	t.Parallel()
	eachTransport(t, func(t *testing.T, transport string) {
		t.Parallel()
		j := startProgram(t, 8, "idle", transport)
		j.expect(0)
		share, err := strconv.ParseFloat(j.await(`share (\S+)`, 1)[0][1], 64)
		ok(t, err)
		if share > 0.05 { // a rank that spins takes a quarter of a core or more
			t.Errorf("the busiest rank used %.1f%% of a core", 100*share)
		}
	})
}

// buildCases builds a sample of the cases, since each costs a link. scripts/soak runs them all.
func buildCases(t *testing.T, folder string) []string {
	const every = 5
	module, out := testenv.Module(t, "cases", filepath.Join(testenv.Root(), "testdata", "cases")), t.TempDir()
	entries, err := os.ReadDir(filepath.Join(module, folder))
	ok(t, err)
	args := []string{"build", "-ldflags=-s -w", "-o", out}
	for i := 0; i < len(entries); i += every {
		args = append(args, "./"+folder+"/"+entries[i].Name())
	}
	testenv.Go(t, module, args...)
	programs, err := filepath.Glob(filepath.Join(out, "*"))
	if err != nil || len(programs) == 0 {
		t.Fatalf("no program in %s: %v", folder, err)
	}
	return programs
}

func TestGoodCases(t *testing.T) {
	for _, program := range buildCases(t, "good") {
		t.Run(filepath.Base(program), func(t *testing.T) {
			t.Parallel()
			for _, n := range []int{1, 2, 3, 4, 8} {
				start(t, n, program).expect(0)
			}
			eachTransport(t, func(t *testing.T, transport string) {
				start(t, 3, program, transport, "MPIVET_STRICT=1").expect(0)
			})
		})
	}
}

// TestBadCasesFail expects a report, for the kinds of mistake that every run shows. No job may hang.
func TestBadCasesFail(t *testing.T) {
	for _, program := range buildCases(t, "bad") {
		t.Run(filepath.Base(program), func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(filepath.Join(testenv.Root(), "testdata", "cases", "bad", filepath.Base(program), "main.go"))
			ok(t, err)
			unseen := !regexp.MustCompile(`BUG: (argument|buftype|deadlock|request)`).Match(source) ||
				strings.Contains(string(source), "AnySource")
			eachTransport(t, func(t *testing.T, transport string) {
				j := start(t, 4, program, transport, "MPIVET_STRICT=1", shortDelay)
				if code := j.wait(); code == 0 && !unseen {
					t.Errorf("the job succeeded:\n%s", j.text())
				} else if !unseen {
					matches(t, j.text(), `\.go:\d+`)
				}
			})
		})
	}
}
