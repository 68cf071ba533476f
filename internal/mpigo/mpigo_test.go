//go:build unix

package mpigo

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mpivet/mpivet/internal/testenv"
)

// The binaries of cmd/mpigo and testdata/rank.
var mpigoBinary, rankBinary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "mpigo test ")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	out, err := exec.Command("go", "build", "-buildvcs=false", "-o", dir+"/", "../../cmd/mpigo", "./testdata/rank").CombinedOutput()
	if err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	mpigoBinary, rankBinary = filepath.Join(dir, "mpigo"), filepath.Join(dir, "rank")
	m.Run()
}

type result struct {
	stdout, stderr string
	code           int
}

func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	return exec.CommandContext(t.Context(), mpigoBinary, args...)
}

func finish(t *testing.T, cmd *exec.Cmd) result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (r result) wantLines(t *testing.T, want ...string) {
	t.Helper()
	got := strings.Split(strings.TrimSuffix(r.stdout, "\n"), "\n")
	slices.Sort(got)
	if r.code != 0 || !slices.Equal(got, want) {
		t.Errorf("exit code %d and output %.200q, want %.200q\n%s", r.code, got, want, r.stderr)
	}
}

// wantReport checks that mpigo spoke once, and that its report has each of the texts.
func (r result) wantReport(t *testing.T, code int, texts ...string) {
	t.Helper()
	_, report, _ := strings.Cut("\n"+r.stderr, "\nmpigo: ")
	if r.code != code || strings.Contains(report, "\nmpigo: ") {
		t.Errorf("exit code %d, want %d and one report:\n%s", r.code, code, r.stderr)
	}
	for _, text := range texts {
		if !strings.Contains(report, text) {
			t.Errorf("the report lacks %q:\n%s", text, r.stderr)
		}
	}
}

func TestArgumentsAndPrefixes(t *testing.T) {
	finish(t, command(t, "-np", "2", "-prefix", rankBinary, "hello", "-n", "a b", "")).
		wantLines(t, `[0] 0 of 2 ["-n" "a b" ""]`, `[1] 1 of 2 ["-n" "a b" ""]`)
}

func TestKindsOfProgram(t *testing.T) {
	module := testenv.Module(t, "example.com/user", "testdata")
	for _, c := range []struct{ dir, program string }{
		{filepath.Dir(rankBinary), "rank"},
		{module, "./rank"},
		{module, "example.com/user/rank"},
		{module, "rank/main.go"},
		{t.TempDir(), filepath.Join(module, "rank")},
	} {
		scratch := t.TempDir()
		cmd := command(t, "-n", "2", c.program, "hello")
		cmd.Dir, cmd.Env = c.dir, append(os.Environ(), "TMPDIR="+scratch)
		finish(t, cmd).wantLines(t, "0 of 2 []", "1 of 2 []")
		if left, _ := os.ReadDir(scratch); len(left) > 0 {
			t.Errorf("%s left %v behind", c.program, left)
		}
	}
}

func TestOtherPrograms(t *testing.T) {
	finish(t, command(t, "-n", "2", "sh", "-c", "echo $MPIGO_RANK/$MPIGO_SIZE")).wantLines(t, "0/2", "1/2")
	finish(t, command(t, "-n", "2", "sh", "-c", `"$0" hello; true`, rankBinary)).wantLines(t, "0 of 2 []", "1 of 2 []")
	finish(t, command(t, "-n", "2", "sh", "-c", `"$0" early 0; true`, rankBinary)).
		wantReport(t, 1, "rank 1 exited with code 0 before joining")
	finish(t, command(t, "-n", "1", "sh", "-c", `"$0" hello 3<&-`, rankBinary)).
		wantReport(t, 1, "must leave inherited descriptors open")
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		args string
		code int
		want string
	}{
		{"", 2, "no program"},
		{"true", 2, "with -n"},
		{"-n 0 true", 2, "from 1 to"},
		{"-n 1000000 true", 2, "from 1 to"},
		{"-n 2 -timeout 5 true", 2, "-timeout"},
		{"-n 2 -grace -1s true", 2, "-grace"},
		{"-n 2 -debug 2 true", 2, "the ranks are 0 to 1"},
		{"-n 2 -debug all true", 2, "-debug"},
		{"-n 2 -hostfile h true", 2, "srun --mpi=pmi2"},
		{"-json", 2, "goes with -info"},
		{"-n 2 ./absent", 127, "no such file"},
		{"-n 2 ../../LICENSE", 127, "not an executable"},
		{"-n 2 -race true", 127, "already built"},
		{"-n 2 ../ranks", 1, "nor a main package"},
	} {
		finish(t, command(t, strings.Fields(c.args)...)).wantReport(t, c.code, c.want)
	}
}

func TestInputGoesToRankZero(t *testing.T) {
	cmd := command(t, "-n", "3", rankBinary, "input")
	cmd.Stdin = strings.NewReader("a\nb")
	finish(t, cmd).wantLines(t, `0 read "a\nb"`, `1 read ""`, `2 read ""`)
}

func TestWholeLines(t *testing.T) {
	var want []string
	for _, digit := range []string{"0", "1", "2"} {
		want = append(want, strings.Repeat(digit, 3), strings.Repeat(digit, 9000), strings.Repeat(digit, 300_000))
	}
	finish(t, command(t, "-n", "3", rankBinary, "lines")).wantLines(t, want...)
}

func TestFirstFailure(t *testing.T) {
	for args, c := range map[string]struct {
		code int
		want []string
	}{
		"fail error": {1, []string{"rank 1 aborted", "no convergence"}},
		"fail abort": {42, []string{"rank 1 aborted the job with exit code 42"}},
		"fail fatal": {1, []string{"rank 1 exited with code 1", "last words"}},
		"fail exit0": {1, []string{"rank 1 exited with code 0 without calling Finalize"}},
		"fail panic": {2, []string{"rank 1 exited with code 2", "panic: out of cheese"}},
		"fail kill":  {137, []string{"rank 1 was killed by signal 9"}},
		"early 0":    {1, []string{"rank 1 exited with code 0 before joining"}},
		"early 5":    {5, []string{"rank 1 exited with code 5 before joining"}},
		"late":       {6, []string{"rank 1 exited with code 6 after Finalize"}},
	} {
		t.Run(args, func(t *testing.T) {
			t.Parallel()
			finish(t, command(t, append([]string{"-n", "3", rankBinary}, strings.Fields(args)...)...)).wantReport(t, c.code, c.want...)
		})
	}
}

func TestDeadlockIsDrawnOnce(t *testing.T) {
	t.Parallel()
	cmd := command(t, "-n", "2", rankBinary, "deadlock")
	cmd.Env = append(os.Environ(), "MPIVET_DEADLOCK_DELAY=100ms")
	r := finish(t, cmd)
	if r.wantReport(t, 1, "deadlock"); strings.Count(r.stderr, "mpi: deadlock: all") != 1 {
		t.Errorf("want one picture:\n%s", r.stderr)
	}
}

func TestStartUpDeadline(t *testing.T) {
	t.Parallel()
	cmd := command(t, "-n", "4", rankBinary, "absent")
	cmd.Env = append(os.Environ(), "MPIVET_INIT_TIMEOUT=500ms")
	finish(t, cmd).wantReport(t, 1, "-3 never joined") // on a slow machine, rank 1 too
}

func TestTimeoutFlag(t *testing.T) {
	t.Parallel()
	r := finish(t, command(t, "-n", "2", "-timeout", "100ms", "sleep", "3600"))
	if r.code != 124 || !strings.Contains(r.stderr, "timed out after 100ms") || !strings.Contains(r.stderr, "ranks 0-1: running") {
		t.Errorf("exit code %d:\n%s", r.code, r.stderr)
	}
}

// startHung starts two ranks that never finish, and returns their and their children's ids.
func startHung(t *testing.T, cmd *exec.Cmd) (pids []int) {
	t.Helper()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	pids = make([]int, 4)
	if _, err := fmt.Fscan(stdout, &pids[0], &pids[1], &pids[2], &pids[3]); err != nil {
		t.Fatal(err)
	}
	return pids
}

// eventually waits for something that no event announces.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

// gone counts a zombie as gone, since a container may have nobody to reap orphans.
func gone(pid int) bool {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	return syscall.Kill(pid, 0) != nil || bytes.Contains(stat, []byte(") Z "))
}

func TestSignalsLeaveNothingBehind(t *testing.T) {
	for sig, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGTERM: 143, syscall.SIGKILL: -1} {
		t.Run(sig.String(), func(t *testing.T) {
			t.Parallel()
			scratch := t.TempDir()
			cmd := command(t, "-n", "2", "./testdata/rank", "hang")
			cmd.Env = append(os.Environ(), "TMPDIR="+scratch)
			pids := startHung(t, cmd)
			cmd.Process.Signal(sig)
			cmd.Wait()
			if got := cmd.ProcessState.ExitCode(); got != code {
				t.Errorf("exit code %d, want %d", got, code)
			}
			for _, pid := range pids {
				eventually(t, "the ranks and their children are gone", func() bool { return gone(pid) })
			}
			eventually(t, "the scratch folder is gone", func() bool {
				left, _ := os.ReadDir(scratch)
				return len(left) == 0
			})
		})
	}
}

func TestQuitShowsTheStateAndGoesOn(t *testing.T) {
	t.Parallel()
	cmd := command(t, "-n", "2", rankBinary, "hang")
	stderr, _ := cmd.StderrPipe()
	startHung(t, cmd)
	shown := make(chan bool, 1)
	go func() {
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			if strings.Contains(lines.Text(), "Recv") && strings.Contains(lines.Text(), "main.go:") {
				shown <- true
				io.Copy(io.Discard, stderr)
			}
		}
	}()
	eventually(t, "the picture shows the receive", func() bool {
		cmd.Process.Signal(syscall.SIGQUIT)
		return len(shown) > 0
	})
	cmd.Process.Signal(syscall.SIGTERM)
	if cmd.Wait(); cmd.ProcessState.ExitCode() != 143 {
		t.Errorf("the job did not outlive SIGQUIT: %v", cmd.ProcessState)
	}
}

func TestInfo(t *testing.T) {
	const odd = `a "b" \ <é>`
	t.Setenv("MPIVET_TRANSPORT", odd)
	var got info
	if err := json.Unmarshal([]byte(finish(t, command(t, "-info", "-json")).stdout), &got); err != nil {
		t.Fatal(err)
	}
	if !slices.ContainsFunc(got.Settings, func(s setting) bool { return s.Name == "MPIVET_TRANSPORT" && s.Value == odd }) {
		t.Errorf("the settings lack the environment's value: %v", got.Settings)
	}
	text := finish(t, command(t, "-info")).stdout
	for _, want := range []string{got.Version, " tcp ", " native ", " bcast.tree ", "MPIVET_TRANSPORT=" + odd, "MPIVET_INIT_TIMEOUT=1m"} {
		if !strings.Contains(text, want) {
			t.Errorf("-info lacks %q:\n%s", want, text)
		}
	}
	finish(t, command(t, "-version")).wantLines(t, "mpigo "+got.Version)
}
