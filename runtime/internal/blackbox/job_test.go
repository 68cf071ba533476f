//go:build unix

package blackbox_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/mpivet/mpivet/internal/testenv"
	"github.com/mpivet/mpivet/runtime/transport"
)

// hangTime is how long a job may take on the busiest machine before it counts as hung.
const hangTime = 2 * time.Minute

// binaries is a folder that lasts for all tests.
var binaries string

var buildMpigo = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", binaries, testenv.ModulePath+"/cmd/mpigo").CombinedOutput()
})

// eachTransport runs a subtest for each transport between processes, and gives it the setting for that.
func eachTransport(t *testing.T, test func(t *testing.T, transport string)) {
	for _, name := range []string{"shm", "tcp"} {
		if slices.ContainsFunc(transport.Components(), func(c transport.Component) bool { return c.Name == name }) {
			t.Run(name, func(t *testing.T) { test(t, "MPIVET_TRANSPORT="+name) })
		}
	}
}

// A job is a run of mpigo.
type job struct {
	t       *testing.T
	cmd     *exec.Cmd
	ctx     context.Context
	stdin   io.Closer
	temp    string
	changed chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

// startProgram starts one of the programs in this binary.
func startProgram(t *testing.T, n int, name string, env ...string) *job {
	self, err := os.Executable()
	ok(t, err)
	return start(t, n, self, append(env, programVar+"="+name, "GORACE=atexit_sleep_ms=0")...)
}

func start(t *testing.T, n int, binary string, env ...string) *job {
	if out, err := buildMpigo(); err != nil {
		t.Fatalf("building mpigo: %v\n%s", err, out)
	}
	ctx, cancel := context.WithTimeout(t.Context(), hangTime)
	t.Cleanup(cancel)
	j := &job{t: t, ctx: ctx, temp: t.TempDir(), changed: make(chan struct{}, 1)}
	j.cmd = exec.CommandContext(ctx, filepath.Join(binaries, "mpigo"), "-n", strconv.Itoa(n), binary)
	j.cmd.Env = slices.Concat(os.Environ(), env, []string{"TMPDIR=" + j.temp})
	j.cmd.Dir, j.cmd.Stdout, j.cmd.Stderr = t.TempDir(), j, j
	var err error
	j.stdin, err = j.cmd.StdinPipe()
	ok(t, err)
	ok(t, j.cmd.Start())
	return j
}

func (j *job) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	select {
	case j.changed <- struct{}{}:
	default:
	}
	return j.output.Write(p)
}

// text returns what the job has written so far, to standard output or error.
func (j *job) text() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.output.String()
}

// await waits until the output has matched a pattern n times, and returns the matches.
func (j *job) await(pattern string, n int) [][]string {
	j.t.Helper()
	for re := regexp.MustCompile(pattern); ; {
		if found := re.FindAllStringSubmatch(j.text(), -1); len(found) >= n {
			return found
		}
		select {
		case <-j.changed:
		case <-j.ctx.Done():
			j.t.Fatalf("waited in vain for %#q in:\n%s", pattern, j.text())
		}
	}
}

// pids waits for n ranks to start, and returns the process IDs of all that have.
func (j *job) pids(n int) []int {
	var pids []int
	for _, match := range j.await(`(?m)^pid (\d+)$`, n) {
		pid, _ := strconv.Atoi(match[1])
		pids = append(pids, pid)
	}
	return pids
}

// wait returns the exit code, and checks that the job has ended by itself and left nothing behind.
func (j *job) wait() int {
	j.t.Helper()
	j.cmd.Wait() // the exit code tells of any error
	if j.ctx.Err() != nil {
		j.t.Fatalf("the job hung:\n%s", j.text())
	}
	for _, pid := range j.pids(0) {
		if syscall.Kill(pid, 0) == nil {
			j.t.Errorf("process %d outlived its job", pid)
		}
	}
	if left, _ := os.ReadDir(j.temp); len(left) > 0 {
		j.t.Errorf("the job left %v behind", left)
	}
	return j.cmd.ProcessState.ExitCode()
}

// expect waits for the job, and checks its exit code and output.
func (j *job) expect(code int, patterns ...string) {
	j.t.Helper()
	if got := j.wait(); got != code {
		j.t.Fatalf("exit code %d, want %d:\n%s", got, code, j.text())
	}
	matches(j.t, j.text(), patterns...)
}
