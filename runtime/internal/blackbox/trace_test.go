//go:build unix

package blackbox_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func init() {
	programs["barriers"] = func(c *mpi.Comm) (err error) {
		for i := 0; i < 20_000 && err == nil; i++ {
			err = c.Barrier()
		}
		return err
	}
	programs["small disk"] = func(c *mpi.Comm) error {
		syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100_000, Max: 100_000})
		return programs["barriers"](c)
	}
}

// startTraced returns a job, and a function that gives its trace, which must be whole, and the page made from that.
func startTraced(t *testing.T, n int, name string, env ...string) (*job, func() (trace, page string)) {
	path := filepath.Join(t.TempDir(), "job.trace")
	return startProgram(t, n, name, append(env, "MPIVET_TRACE="+path)...), func() (string, string) {
		t.Helper()
		trace, err := os.ReadFile(path)
		if ok(t, err); !json.Valid(trace) {
			t.Fatalf("the trace is not JSON:\n%.2000s", trace)
		}
		if out, err := exec.Command(filepath.Join(binaries, "mpigo"), "-report", path).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		page, err := os.ReadFile(strings.TrimSuffix(path, "trace") + "html")
		ok(t, err)
		return string(trace), string(page)
	}
}

func TestTraceOfAFailedJob(t *testing.T) {
	for program, code := range map[string]int{"panic": 2, "kill": 128 + 9} {
		t.Run(program, func(t *testing.T) {
			t.Parallel()
			j, read := startTraced(t, 4, program)
			j.expect(code)
			trace, page := read()
			matches(t, trace, `"name":"Barrier".*"pid":3,`, `"pid":0,.*"error":".*(peer lost|job aborted)`)
			if program == "panic" {
				matches(t, trace, `"name":"Barrier".*"pid":1,`)
			}
			matches(t, page, "does not show ranks 0-3 finishing")
		})
	}
}

func TestTraceOfADeadlock(t *testing.T) {
	j, read := startTraced(t, 5, "deadlock", shortDelay)
	j.expect(1)
	_, page := read()
	matches(t, page, "Deadlock: who waits for whom", "rank 3: Recv at "+recvLine(), `"Ranks":"ranks 0-2, 4","Doing":"BarrierTag.*?"For":\[1\]`)
}

func TestFullDiskEndsOnlyTheTrace(t *testing.T) {
	j, read := startTraced(t, 2, "small disk", "MPIVET_PROFILE=1")
	j.expect(0, "the trace ends here, and the job goes on: .*job.trace: file too large", `\b40000 .* Barrier at trace_test.go`)
	equal(t, strings.Count(j.text(), "warning"), 1, "warnings")
	_, page := read()
	matches(t, page, "or the disk filled")
}

func TestTraceThatCannotBeWritten(t *testing.T) {
	j := startProgram(t, 2, "ring", "MPIVET_TRACE=no/such/folder.json")
	j.expect(2, "the trace can't be written: .*no/such/folder.json: no such file")
	equal(t, len(j.pids(0)), 0, "ranks started")

	alone := exec.Command(os.Args[0])
	alone.Env = append(alone.Environ(), programVar+"=ring", "MPIVET_TRACE="+t.TempDir())
	out, _ := alone.CombinedOutput()
	matches(t, string(out), "the trace can't be written to MPIVET_TRACE=.*is a directory")
	equal(t, alone.ProcessState.ExitCode(), 1, "exit code")
}
