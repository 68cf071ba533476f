package mpigo

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/cores"
	"github.com/mpivet/mpivet/internal/testenv"
)

func TestBind(t *testing.T) {
	physical := cores.Physical()
	if len(physical) < 2 {
		t.Skip("needs two cores")
	}
	r := finish(t, command(t, "-n", "2", "-bind", "grep", "Cpus_allowed_list", "/proc/self/status"))
	if lists := strings.Split(strings.TrimSpace(r.stdout), "\n"); len(lists) != 2 || lists[0] == lists[1] {
		t.Errorf("the ranks may run on\n%s%s", r.stdout, r.stderr)
	}
}

func TestRanksShareTheCores(t *testing.T) {
	if os.Getenv("GOMAXPROCS") != "" {
		t.Skip("GOMAXPROCS is set")
	}
	want := func(procs int) []string {
		line := fmt.Sprint(procs, " of ", runtime.NumCPU())
		return []string{line, line}
	}
	finish(t, command(t, "-n", "2", rankBinary, "procs")).wantLines(t, want(max(1, runtime.GOMAXPROCS(0)/2))...)
	finish(t, command(t, "-n", "2", rankBinary, "procs", "999")).wantLines(t, want(999)...)
	finish(t, command(t, "-n", "2", "env", "GOMAXPROCS=7", rankBinary, "procs")).wantLines(t, want(7)...)
}

func TestRootlessContainersKeepSharedMemory(t *testing.T) {
	if out, err := exec.Command(testenv.Need(t, "unshare"), "-U", "true").CombinedOutput(); err != nil {
		testenv.Unavailable(t, "needs user namespaces: %s", out)
	}
	t.Parallel()
	run := func(namespaces string, args ...string) result {
		cmd := command(t, append([]string{"-n", "3", "unshare", namespaces, rankBinary}, args...)...)
		cmd.Env = append(os.Environ(), "MPIVET_TRANSPORT=shm")
		return finish(t, cmd)
	}
	for _, namespaces := range []string{"-U", "-Ur", "-Urpf"} {
		run(namespaces, "ring").wantLines(t, "0 got 2", "1 got 0", "2 got 1")
	}
	run("-U", "fail", "fatal").wantReport(t, 1, "rank 1 exited with code 1")
}
