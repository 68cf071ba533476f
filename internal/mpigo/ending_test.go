//go:build unix

package mpigo

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// A conversation is a job of two ranks whose output is read as it comes.
type conversation struct {
	*testing.T
	cmd    *exec.Cmd
	lines  *bufio.Scanner
	stderr strings.Builder
}

func converse(t *testing.T, args ...string) *conversation {
	t.Parallel()
	c := &conversation{T: t, cmd: command(t, append([]string{"-n", "2"}, args...)...)}
	stdout, _ := c.cmd.StdoutPipe()
	c.lines, c.cmd.Stderr = bufio.NewScanner(stdout), &c.stderr
	if err := c.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	c.bothSay("ready")
	return c
}

func (c *conversation) bothSay(want string) {
	c.Helper()
	for range 2 {
		if c.lines.Scan(); c.lines.Text() != want {
			c.Fatalf("a rank said %q, want %q", c.lines.Text(), want)
		}
	}
}

func (c *conversation) signal(sig os.Signal) {
	c.Helper()
	c.cmd.Process.Signal(sig)
	c.bothSay(sig.String())
}

func (c *conversation) end() result {
	c.cmd.Wait()
	return result{stderr: c.stderr.String(), code: c.cmd.ProcessState.ExitCode()}
}

func TestCheckpointOnSignal(t *testing.T) {
	for name, program := range map[string][]string{
		"alone":       {rankBinary, "checkpoint", "1.5s"},
		"in a script": {"sh", "-c", `"$0" checkpoint 1.5s; true`, rankBinary},
	} {
		t.Run(name, func(t *testing.T) {
			c := converse(t, program...)
			c.signal(syscall.SIGUSR1)
			c.signal(syscall.SIGUSR2)
			c.signal(syscall.SIGTERM)
			c.cmd.Process.Signal(syscall.SIGTERM)
			c.bothSay("written")
			c.end().wantReport(t, 143, "on signal 15")
		})
	}
}

func TestFailedCheckpointIsReported(t *testing.T) {
	c := converse(t, rankBinary, "checkpoint", "never")
	c.signal(syscall.SIGTERM)
	c.end().wantReport(t, 143, "on signal 15", "the disk is full")
}

func TestGraceEnds(t *testing.T) {
	c := converse(t, "-grace", "100ms", rankBinary, "checkpoint", "1h")
	c.cmd.Process.Signal(syscall.SIGTERM)
	c.end().wantReport(t, 143, "killed ranks 0-1 after 100ms (-grace)")
}

func TestSecondInterruptKills(t *testing.T) {
	c := converse(t, "-grace", "1h", rankBinary, "checkpoint", "1h")
	c.signal(syscall.SIGINT)
	c.cmd.Process.Signal(syscall.SIGINT)
	c.end().wantReport(t, 130, "on signal 2")
}

func TestOthersFlushWhenARankFails(t *testing.T) {
	t.Parallel()
	r := finish(t, command(t, "-n", "3", "-grace", "4s", rankBinary, "flush"))
	r.wantReport(t, 1, "rank 0 aborted", "no convergence")
	for _, want := range []string{"rank 1 flushed after 0 signals", "rank 2 flushed on terminated"} {
		if !strings.Contains(r.stdout, want) {
			t.Errorf("the output lacks %q:\n%s", want, r.stdout)
		}
	}
}

func TestTimeoutWithAStalledReader(t *testing.T) {
	t.Parallel()
	unread, pipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer unread.Close()
	defer pipe.Close()
	for _, shared := range []bool{false, true} {
		var stderr strings.Builder
		cmd := command(t, "-n", "2", "-timeout", "300ms", rankBinary, "flood")
		if cmd.Stdout, cmd.Stderr = pipe, &stderr; shared {
			cmd.Stderr = pipe
		}
		if cmd.Run(); cmd.ProcessState.ExitCode() != 124 || !shared && !strings.Contains(stderr.String(), "timed out") {
			t.Errorf("%v:\n%s", cmd.ProcessState, &stderr)
		}
	}
}
