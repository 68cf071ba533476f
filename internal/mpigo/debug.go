package mpigo

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// withoutOptimisation are the compiler's flags that delve asks for.
const withoutOptimisation = "-gcflags=all=-N -l"

// A debugger is the headless delve that runs one rank. To the job, its process is that rank.
type debugger struct {
	path  string
	rank  int
	ended bool // the rank's program has exited
}

// debugTick is how often mpigo looks whether the debugged rank is stopped.
const debugTick = 50 * time.Millisecond

func findDebugger(rank int) (*debugger, error) {
	path, err := exec.LookPath("dlv")
	if err != nil {
		return nil, fmt.Errorf("-debug needs delve; install it with go install github.com/go-delve/delve/cmd/dlv@latest: %w", err)
	}
	return &debugger{path: path, rank: rank}, nil
}

func (d *debugger) runs(rank int) bool { return d != nil && d.rank == rank }

// command starts the program stopped. Delve hands on the descriptors that it has inherited,
// takes connections only from this user, and exits with its one client.
func (d *debugger) command(p *program) *exec.Cmd {
	return exec.Command(d.path, append([]string{"exec", "--headless", "--listen=127.0.0.1:0", p.binary, "--"}, p.args...)...)
}

// invite replaces delve's first line by the command that attaches, and returns the rest of its output.
func (d *debugger) invite(output io.Reader, to *sink) io.Reader {
	rest := bufio.NewReader(output)
	line, _ := rest.ReadString('\n')
	address, listens := strings.CutPrefix(strings.TrimSpace(line), "API server listening at: ")
	if !listens {
		return io.MultiReader(strings.NewReader(line), rest)
	}
	to.say("rank %d waits for its debugger; in another terminal, run\n  dlv connect %s", d.rank, address)
	return rest
}

// followDebugger holds the job's time limits while the debugged rank is stopped,
// and ends a delve whose program has exited.
func (j *job) followDebugger(sinceLastLook time.Duration) {
	d := j.debugger
	if d.rank >= len(j.ranks) || j.ranks[d.rank].exited || d.ended {
		return
	}
	switch r := j.ranks[d.rank]; {
	case !r.joined && j.first != nil: // the job has failed, and maybe nobody has attached
	case !r.joined || mayBeStopped(r.program):
		j.alarms.postpone(sinceLastLook)
	case !exists(r.program):
		d.ended = true
		j.alarms.set(time.Second, func() { r.process.Kill() }) // its client is first told of the exit
	}
}

// mayBeStopped reports whether a debugger holds the process, or that can't be known.
func mayBeStopped(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return exists(pid)
	}
	return bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" t"))
}

func exists(pid int) bool {
	p, err := os.FindProcess(pid)
	if err != nil {
		return false
	}
	defer p.Release()
	return !errors.Is(p.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
