package mpigo

import (
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"
)

// The manual's test runs the real delve.
func TestTimeLimitsWaitForAStoppedRank(t *testing.T) {
	runtime.LockOSThread() // a tracer is a thread
	held := exec.Command("true")
	held.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	if err := held.Start(); err != nil {
		t.Skip("needs ptrace: ", err)
	}
	defer held.Wait()
	defer held.Process.Kill()
	eventually(t, "the process stops", func() bool { return mayBeStopped(held.Process.Pid) })

	for name, c := range map[string]struct {
		rank rank
		want time.Duration
	}{
		"not yet started": {rank{}, time.Hour},
		"stopped":         {rank{joined: true, program: held.Process.Pid}, time.Hour},
		"running":         {rank{joined: true, program: os.Getpid()}, 0},
	} {
		j := &job{debugger: new(debugger), ranks: []*rank{&c.rank}}
		j.alarms.set(time.Minute, nil)
		before := j.alarms[0].at
		if j.followDebugger(time.Hour); j.alarms[0].at.Sub(before) != c.want {
			t.Errorf("%s: the limit moved by %v, want %v", name, j.alarms[0].at.Sub(before), c.want)
		}
	}
}
