//go:build unix

package examples_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mpivet/mpivet/internal/testenv"
)

// TestHaloRestarts ends a job of 4 ranks that would never finish, and finishes it on 3.
func TestHaloRestarts(t *testing.T) {
	bin := t.TempDir()
	testenv.Go(t, ".", "build", "-o", bin, "./halo", "../cmd/mpigo")
	halo := func(ranks, file string, steps uint64) *exec.Cmd {
		return exec.CommandContext(t.Context(), filepath.Join(bin, "mpigo"), "-n", ranks, filepath.Join(bin, "halo"),
			"-n", "40", "-every", "3", "-steps", fmt.Sprint(steps), "-checkpoint", file)
	}
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "halo.bin")
			done, output := interrupt(t, halo("4", file, 1<<30), file, signal)
			if want := fmt.Sprintln("stopped, with a checkpoint of step", done); signal == syscall.SIGTERM && !strings.Contains(output, want) {
				t.Errorf("got %q, want %q", output, want)
			}

			finish := func(ranks, file string) (string, []byte) {
				out, err := halo(ranks, file, done+7).CombinedOutput()
				state, _ := os.ReadFile(file)
				if err != nil || !bytes.Contains(out, []byte("verified")) {
					t.Fatalf("on %s ranks: %v\n%s", ranks, err, out)
				}
				return string(out), state
			}
			got, gotState := finish("3", file)
			want, wantState := finish("1", filepath.Join(t.TempDir(), "unbroken.bin"))
			if want = fmt.Sprintln("going on from step", done) + want; got != want || !bytes.Equal(gotState, wantState) {
				t.Errorf("got %q, want %q; the states are equal: %t", got, want, bytes.Equal(gotState, wantState))
			}
			if left, _ := os.ReadDir(filepath.Dir(file)); len(left) != 1 {
				t.Errorf("the folder holds %v", left)
			}
		})
	}
}

// interrupt signals a job once it has a checkpoint, and returns the step of its last one.
func interrupt(t *testing.T, job *exec.Cmd, file string, signal os.Signal) (step uint64, output string) {
	// The ranks inherit this pipe, so it closes only when the last of them is gone.
	alive, held, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	var out strings.Builder
	job.Stdout, job.Stderr, job.ExtraFiles = &out, &out, []*os.File{5: held}
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	held.Close()
	ended := make(chan error, 1)
	go func() { ended <- job.Wait() }()
	for _, err := os.Stat(file); err != nil; _, err = os.Stat(file) {
		select {
		case err := <-ended:
			t.Fatalf("the job ended early: %v\n%s", err, &out)
		case <-time.After(5 * time.Millisecond):
		}
	}
	job.Process.Signal(signal)
	<-ended
	alive.Read(make([]byte, 1))
	state, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return binary.NativeEndian.Uint64(state[8:]), out.String()
}
