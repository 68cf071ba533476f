//go:build integration && linux

package clustertest

import (
	"bytes"
	"context"
	"fmt"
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
)

// patience bounds every wait. It is far above any time that the runtime promises,
// so that only a hang fails a test.
const patience = 30 * time.Second

func script(name string) string {
	return filepath.Join(testenv.Root(), "internal", "clustertest", "testdata", name)
}

// A site is the hosts alpha and beta. See testdata/site.sh.
type site struct {
	t    *testing.T
	init int // the id of its first process
}

func newSite(t *testing.T) *site {
	t.Helper()
	for _, program := range []string{"ip", "nsenter", "unshare", "hostname"} {
		testenv.Need(t, program)
	}
	cmd := exec.Command("sh", script("site.sh"))
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWPID | syscall.CLONE_NEWNS | syscall.CLONE_NEWNET | syscall.CLONE_NEWIPC}
	var stderr strings.Builder
	cmd.Stderr = &stderr
	lifeline, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		testenv.Unavailable(t, "needs the right to make namespaces, which root has: %v", err)
	}
	if _, err := fmt.Fscanf(stdout, "ready\n"); err != nil {
		cmd.Wait()
		testenv.Unavailable(t, "can't build two hosts here: %s", &stderr)
	}
	t.Cleanup(func() {
		lifeline.Close()
		cmd.Wait()
	})
	return &site{t, cmd.Process.Pid}
}

// A process is a command on a host of the site.
type process struct {
	t    *testing.T
	cmd  *exec.Cmd
	done chan struct{}

	mu     sync.Mutex
	output bytes.Buffer
}

// start runs a command on a host. As in a shell, it may begin with NAME=VALUE words.
func (s *site) start(host string, command ...string) *process {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	p := &process{t: s.t, done: make(chan struct{})}
	p.cmd = exec.CommandContext(ctx, "nsenter", slices.Concat([]string{
		"--target", strconv.Itoa(s.init), "--mount", "--pid", "--ipc", "sh", script("on.sh"), host, "env",
	}, command)...)
	p.cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=/run", "TMPDIR=/run", "SLURM_CONF=/run/slurm/slurm.conf",
		"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
	}
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = p, p, time.Second
	// Hydra can die of SIGPIPE if it passes on the end of its input to a job that is already over.
	p.cmd.StdinPipe()
	if err := p.cmd.Start(); err != nil {
		s.t.Fatal(err)
	}
	go func() {
		defer cancel()
		p.cmd.Wait()
		close(p.done)
	}()
	return p
}

// run runs a command that must succeed, and returns its output.
func (s *site) run(host string, command ...string) string {
	s.t.Helper()
	p := s.start(host, command...)
	if code := p.wait(); code != 0 {
		s.t.Fatalf("%q: exit code %d\n%s", command, code, p)
	}
	return p.String()
}

func (p *process) Write(b []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.Write(b)
}

// String returns the output so far.
func (p *process) String() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.output.String()
}

func (p *process) wait() int {
	p.t.Helper()
	<-p.done
	if !p.cmd.ProcessState.Exited() {
		p.t.Fatalf("%q hung or was killed (%v):\n%s", p.cmd.Args, p.cmd.ProcessState, p)
	}
	return p.cmd.ProcessState.ExitCode()
}

// wantOutput waits for exit code 0 and exactly this output.
func (p *process) wantOutput(want string) {
	p.t.Helper()
	if code := p.wait(); code != 0 || p.String() != want {
		p.t.Errorf("exit code %d and output\n%s\nwant\n%s", code, p, want)
	}
}

// wantFailure waits for an exit code other than 0, and for output that matches all patterns.
func (p *process) wantFailure(patterns ...string) {
	p.t.Helper()
	if p.wait() == 0 {
		p.t.Errorf("exit code 0:\n%s", p)
	}
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(p.String()) {
			p.t.Errorf("no match for %s:\n%s", pattern, p)
		}
	}
}

// wantWarning waits for a job that counts its ranks after one warning, which matches pattern.
func (p *process) wantWarning(pattern string) {
	p.t.Helper()
	if p.wait() != 0 || strings.Count(p.String(), "warning") != 1 || !regexp.MustCompile(pattern).MatchString(p.String()) ||
		!strings.Contains(p.String(), "ranks: 4") {
		p.t.Errorf("want one warning that matches %s, and a job that goes on:\n%s", pattern, p)
	}
}

// await waits until the output matches a pattern, and returns the submatches.
func (p *process) await(pattern string) []string {
	p.t.Helper()
	for ended := false; ; {
		if match := regexp.MustCompile(pattern).FindStringSubmatch(p.String()); match != nil {
			return match
		}
		if ended {
			p.t.Fatalf("the job ended with no match for %s:\n%s", pattern, p)
		}
		select {
		case <-p.done:
			ended = true
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// pids waits until testdata/job has listed its ranks' process ids, and returns them.
func (p *process) pids() []string {
	p.t.Helper()
	return strings.Fields(p.await(`running: \[(.*)\]`)[1])
}

// wantGone waits until none of the processes runs.
func (s *site) wantGone(pids []string) {
	s.t.Helper()
	s.run("alpha", append([]string{"sh", "-c",
		`for pid; do while grep -qsv ') Z ' /proc/$pid/stat; do sleep 0.05; done; done`, "sh"}, pids...)...)
}
