//go:build unix

package mpigo

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

const (
	quit   = syscall.SIGQUIT
	hangup = syscall.SIGHUP
)

var (
	// userSignals are passed on, and mean nothing to mpigo.
	userSignals    = []os.Signal{syscall.SIGUSR1, syscall.SIGUSR2}
	handledSignals = append([]os.Signal{syscall.SIGINT, syscall.SIGTERM, hangup, quit, syscall.SIGTSTP, syscall.SIGCONT}, userSignals...)
)

// A group is a process group of its own, so that the terminal's signals reach mpigo alone.
// Its leader is the guard, a copy of mpigo that kills the group if mpigo dies.
type group struct {
	guard    *exec.Cmd
	lifeline io.Closer // the guard waits for the end of this pipe
}

const guardFlag = "-internal-guard"

// newGroup starts the guard, which also removes the scratch folder if there is one.
func newGroup(scratch string) (*group, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	g := &group{guard: exec.Command(self, guardFlag, scratch)}
	g.guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if g.lifeline, err = g.guard.StdinPipe(); err == nil {
		err = g.guard.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("starting the process that cleans up: %w", err)
	}
	return g, nil
}

// serveAsGuard does not return if this process is a guard.
func serveAsGuard(args []string) {
	if len(args) != 2 || args[0] != guardFlag || syscall.Getpgrp() != os.Getpid() {
		return
	}
	signal.Ignore(handledSignals...)
	io.Copy(io.Discard, os.Stdin)
	if scratch := args[1]; scratch != "" {
		// SIGKILL will take the guard too, so a build must first be stopped more gently.
		syscall.Kill(0, syscall.SIGTERM)
		for try := 0; os.RemoveAll(scratch) != nil && try < 10; try++ {
			time.Sleep(20 * time.Millisecond)
		}
	}
	syscall.Kill(0, syscall.SIGKILL)
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.guard.Process.Pid}
	dieWithParent(cmd.SysProcAttr)
	return cmd.Start()
}

// signal can't hit a stranger: the group's number is not reused until close reaps the guard.
func (g *group) signal(sig os.Signal) { syscall.Kill(-g.guard.Process.Pid, sig.(syscall.Signal)) }

// signalMember signals a process, or reports false if it is not in the group. A rank
// in a process namespace of its own knows itself by an id that here is a stranger's.
func (g *group) signalMember(pid int, sig os.Signal) bool {
	group, err := syscall.Getpgid(pid)
	return err == nil && group == g.guard.Process.Pid && syscall.Kill(pid, sig.(syscall.Signal)) == nil
}

func (g *group) kill() { g.signal(syscall.SIGKILL) }

func (g *group) close() {
	g.kill()
	g.guard.Wait()
}

// control passes on the shell's job control, and reports whether sig was part of it.
func (g *group) control(sig os.Signal) bool {
	switch sig {
	case syscall.SIGTSTP:
		g.signal(sig)
		syscall.Kill(os.Getpid(), syscall.SIGSTOP)
	case syscall.SIGCONT:
		g.signal(sig)
	default:
		return false
	}
	return true
}

// passPipes lets the command inherit two files, and returns their descriptors there.
func passPipes(cmd *exec.Cmd, a, b *os.File) (uintptr, uintptr, error) {
	cmd.ExtraFiles = []*os.File{a, b}
	return 3, 4, nil
}

// forwardTerminal copies what the user types to rank 0. In the background it waits,
// since being stopped for reading would halt a job that may want no input.
func forwardTerminal(to *os.File) {
	defer to.Close()
	signal.Ignore(syscall.SIGTTIN)
	for {
		if _, err := io.Copy(to, os.Stdin); !errors.Is(err, syscall.EIO) {
			return
		}
		time.Sleep(200 * time.Millisecond)
	}
}

// A pipeReader reads from a rank, whose own children may hold the pipe open after it exits.
type pipeReader struct {
	file     *os.File
	draining bool
	drained  int
}

// maxDrain is the most that a pipe can hold.
const maxDrain = 1 << 20

// finish makes Read end once it has returned what is in the pipe.
func (p *pipeReader) finish() { p.file.SetReadDeadline(time.Now()) }

func (p *pipeReader) Read(b []byte) (n int, err error) {
	if !p.draining {
		n, err = p.file.Read(b)
		if p.draining = errors.Is(err, os.ErrDeadlineExceeded); !p.draining {
			return n, err
		}
	}
	raw, err := p.file.SyscallConn()
	if err != nil {
		return 0, err
	}
	raw.Control(func(fd uintptr) { n, _ = syscall.Read(int(fd), b) })
	if n <= 0 || p.drained > maxDrain {
		return 0, io.EOF
	}
	p.drained += n
	return n, nil
}
