// Package examples_test runs the examples as their comments say to.
package examples_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestExamples(t *testing.T) {
	bin := t.TempDir()
	testenv.Go(t, ".", "build", "-o", bin, "./...", "../cmd/mpigo")
	run := func(t *testing.T, ranks, command string, succeeds bool, want ...string) string {
		t.Helper()
		words := strings.Fields(command)
		args := append([]string{"-n", ranks, filepath.Join(bin, words[0])}, words[1:]...)
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, "mpigo"), args...)
		cmd.Env = append(os.Environ(), "MPIVET_STRICT=1")
		out, err := cmd.CombinedOutput()
		if (err == nil) != succeeds {
			t.Fatalf("%s on %s ranks: %v\n%s", command, ranks, err, out)
		}
		for _, text := range want {
			if !strings.Contains(string(out), text) {
				t.Errorf("%s on %s ranks did not print %q:\n%s", command, ranks, text, out)
			}
		}
		return string(out)
	}

	t.Run("hello", func(t *testing.T) { run(t, "4", "hello", true, "hello from rank 3 of 4", "add up to 6") })
	t.Run("ring", func(t *testing.T) {
		run(t, "1", "ring", true, "adding up to 0")
		run(t, "5", "ring", true, "adding up to 10")
	})
	t.Run("halo", func(t *testing.T) {
		const command = "halo -n 13 -steps 5"
		alone := run(t, "1", command, true, "verified")
		for _, ranks := range []string{"2", "3", "8", "12"} {
			run(t, ranks, command+" -time", true, alone, "communication")
		}
		run(t, "3", "halo -n 2", false, "3 ranks need -n 3 or more")
	})
	t.Run("unbalanced", func(t *testing.T) {
		run(t, "3", "unbalanced -deal", true, run(t, "2", "unbalanced", true, "points are inside"))
	})
	t.Run("particles", func(t *testing.T) {
		const census = "verified: map[electron:500 ion:250 muon:250]"
		run(t, "1", "particles", true, census, "after 0 migrations")
		if out := run(t, "4", "particles", true, census); strings.Contains(out, "after 0") {
			t.Errorf("nothing migrated: %s", out)
		}
	})
	t.Run("queue", func(t *testing.T) {
		for _, ranks := range []string{"1", "5"} {
			run(t, ranks, "queue -n 100000", true, "there are 9592 primes below 100000", "[0 2387 1 2402 0 1 0 2411 0 2390]")
		}
	})
	t.Run("farm", func(t *testing.T) {
		run(t, "4", "farm", true, "360 has the factors [2 2 2 3 3 5]", "skipped: factoring -7")
		run(t, "1", "farm", false, "at least one worker")
	})
	t.Run("barriers", func(t *testing.T) {
		run(t, "4", "barriers", true, "finished")
		run(t, "4", "barriers -plain", true, "finished")

		// The reports name the lines that the walk-through quotes.
		readme, err := os.ReadFile(filepath.Join("barriers", "README.md"))
		if err != nil {
			t.Fatal(err)
		}
		quoted := func(file string) []string {
			return regexp.MustCompile(`(?m)\b`+file+`\.go:\d+$`).FindAllString(string(readme), -1)
		}
		run(t, "4", "barriers -bug -plain", false, append(quoted("plain"), "Finalize")...)
		run(t, "4", "barriers -bug", false, append(quoted("named"), "Checkpoint", "End")...)
	})
}
