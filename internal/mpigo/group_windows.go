package mpigo

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Windows never sends these.
const (
	quit   = syscall.SIGQUIT
	hangup = syscall.SIGHUP
)

var handledSignals, userSignals = []os.Signal{syscall.SIGINT, syscall.SIGTERM}, []os.Signal{}

// A group is a job object, whose processes the system kills when mpigo's handle closes.
type group struct{ object windows.Handle }

func newGroup(scratch string) (*group, error) {
	object, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating a job object: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(object, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return nil, fmt.Errorf("configuring a job object: %w", err)
	}
	return &group{object}, nil
}

func serveAsGuard([]string) {}

func (g *group) start(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	// This fails only for a process that has already exited.
	cmd.Process.WithHandle(func(h uintptr) { windows.AssignProcessToJobObject(g.object, windows.Handle(h)) })
	return nil
}

// signal has nothing to do: the console gives Ctrl-C to all of its processes.
func (g *group) signal(os.Signal) {}

func (g *group) signalMember(int, os.Signal) bool { return false }

func (g *group) control(os.Signal) bool { return false }
func (g *group) kill()                  { windows.TerminateJobObject(g.object, exitFailure) }
func (g *group) close()                 { windows.CloseHandle(g.object) }

// passPipes lets the command inherit two files, and returns their handles there.
func passPipes(cmd *exec.Cmd, a, b *os.File) (uintptr, uintptr, error) {
	cmd.SysProcAttr = new(syscall.SysProcAttr)
	for _, f := range []*os.File{a, b} {
		err := windows.SetHandleInformation(windows.Handle(f.Fd()), windows.HANDLE_FLAG_INHERIT, windows.HANDLE_FLAG_INHERIT)
		if err != nil {
			return 0, 0, err
		}
		cmd.SysProcAttr.AdditionalInheritedHandles = append(cmd.SysProcAttr.AdditionalInheritedHandles, syscall.Handle(f.Fd()))
	}
	return a.Fd(), b.Fd(), nil
}

// forwardTerminal copies what the user types to rank 0.
func forwardTerminal(to *os.File) {
	io.Copy(to, os.Stdin)
	to.Close()
}

// A pipeReader reads from a rank. The pipe ends at the latest when the job object is killed.
type pipeReader struct{ file *os.File }

func (p *pipeReader) finish()                    {}
func (p *pipeReader) Read(b []byte) (int, error) { return p.file.Read(b) }
