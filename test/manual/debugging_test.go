//go:build integration && linux

package manual

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestDebugging(t *testing.T) {
	testenv.Need(t, "dlv")
	testenv.Need(t, "gdb")
	t.Setenv("PATH", filepath.Dir(testenv.Build(t, "./cmd/mpigo"))+":"+os.Getenv("PATH"))
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())                                              // where delve keeps its history
	t.Setenv("GOFLAGS", os.Getenv("GOFLAGS")+" -ldflags=-w=false -gcflags=solver=-dwarf") // which CI turns off
	dir, page := testenv.Module(t, "solver", ""), read(t, filepath.Join(testenv.Root(), "docs", "debugging.md"))

	// Delve's section takes two terminals.
	before, rest, _ := strings.Cut(page, "## Delve")
	delve, after, _ := strings.Cut(rest, "\n## ")
	followText(t, before+after, dir)
	blocks := blockPattern.FindAllStringSubmatch(delve, -1)
	attach(t, dir, blocks[0][3], blocks[1][3])
}

var addressPattern = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// attach runs the job of one console block, and types in the session of the other.
func attach(t *testing.T, dir, jobBlock, sessionBlock string) {
	command, shown, _ := strings.Cut(strings.TrimPrefix(jobBlock, "$ "), "\n")
	job := exec.CommandContext(t.Context(), "bash", "-c", "exec "+command+" 2>&1")
	job.Dir = dir
	pipe, _ := job.StdoutPipe()
	if err := job.Start(); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	first, _ := output.ReadString('\n')
	second, _ := output.ReadString('\n')
	address := addressPattern.FindString(second)
	if first+second != addressPattern.ReplaceAllString(shown, address) {
		t.Fatalf("$ %s\n%s%s\nbut the page shows:\n%s", command, first, second, shown)
	}

	connect, session, _ := strings.Cut(addressPattern.ReplaceAllString(sessionBlock[len("$ "):], address), "\n")
	var typed, answers string
	for line := range strings.Lines(session) {
		if input, ok := strings.CutPrefix(line, "(dlv) "); ok {
			typed += input
		} else {
			answers += "…" + line
		}
	}
	run(t, dir, connect+" --allow-non-terminal-interactive 2>&1 <<EOF\n"+typed+"EOF", answers)

	result, _ := io.ReadAll(output)
	if err := job.Wait(); err != nil || !strings.Contains(string(result), "pi is 3.141593") {
		t.Errorf("the job ended with %v:\n%s", err, result)
	}
}
