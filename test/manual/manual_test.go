//go:build integration

package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestTutorial(t *testing.T) {
	dir := t.TempDir()
	follow(t, "docs/tutorial.md", dir)
	testenv.Go(t, dir, "mod", "tidy", "-diff")
}

func TestProfiling(t *testing.T) { follow(t, "docs/profiling.md", testenv.Root()) }

func TestREADME(t *testing.T) { follow(t, "README.md", testenv.Root()) }

var (
	// A block may be led by a sentence that ends in a file's name and a colon.
	blockPattern = regexp.MustCompile("(?ms)(?:`([\\w.]+\\.go)`:\n\n)?^```(\\w*)\n(.*?)^```$")
	exitPattern  = regexp.MustCompile(`# exit code (\d+)$`)
)

// follow does in dir what a page tells its reader to: it writes or changes
// the files that blocks are for, and runs the commands in console blocks.
func follow(t *testing.T, page, dir string) {
	followText(t, read(t, filepath.Join(testenv.Root(), page)), dir)
}

func followText(t *testing.T, page, dir string) {
	commands := 0
	for _, block := range blockPattern.FindAllStringSubmatch(page, -1) {
		file, language, text := block[1], block[2], block[3]
		switch {
		case language == "console":
			for _, entry := range strings.Split("\n"+text, "\n$ ")[1:] {
				command, shown, _ := strings.Cut(entry, "\n")
				run(t, dir, command, shown)
				commands++
			}
		case file != "":
			file = filepath.Join(dir, file)
			if language == "diff" {
				text = patch(t, read(t, file), text)
			}
			if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
	if commands == 0 {
		t.Fatal("the page has no commands")
	}
}

// run checks a command's exit code, and that it prints what the page shows.
// Spacing and line breaks may differ, and "…" stands for anything.
func run(t *testing.T, dir, command, shown string) {
	cmd := exec.Command(testenv.Need(t, "bash"), "-c", command)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "MPIVET="+testenv.Root())
	out, err := cmd.CombinedOutput()
	code := 0
	if m := exitPattern.FindStringSubmatch(command); m != nil {
		code, _ = strconv.Atoi(m[1])
	}
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("$ %s\n%s%v, want exit code %d", command, out, err, code)
	}
	pattern := strings.ReplaceAll(regexp.QuoteMeta(oneLine(shown)), "…", ".*")
	if !regexp.MustCompile(pattern).MatchString(oneLine(string(out))) {
		t.Errorf("$ %s\n%s\nbut the page shows:\n%s", command, out, shown)
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// patch applies one hunk that has no line numbers.
func patch(t *testing.T, text, hunk string) string {
	var old, new string
	for line := range strings.Lines(hunk) {
		if line[0] != '+' {
			old += line[1:]
		}
		if line[0] != '-' {
			new += line[1:]
		}
	}
	if strings.Count(text, old) != 1 {
		t.Fatalf("this change fits no one place:\n%s", hunk)
	}
	return strings.Replace(text, old, new, 1)
}
