package command

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const standaloneFlag = "-unit.standalone"

// printIdentity answers go vet's -V=full with a hash of the program. It is a
// tool's only say in the keys of vet's cache, so it also adds what those may lack.
func printIdentity(w io.Writer) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.Open(path)
	if err != nil {
		return err
	}
	defer program.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, program); err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	if args := goCommandLine(); !sharesCache(dir, args, os.Getenv("GOFLAGS")) {
		fmt.Fprintf(hash, "%q %q %q", dir, args, os.Getenv("GOFLAGS"))
		if err := copyModuleFiles(hash); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintf(w, "mpivet version devel buildID=%x\n", hash.Sum(nil))
	return err
}

// goCommandLine returns the arguments of the process that asks, or nil where the system doesn't show them.
func goCommandLine() []string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", os.Getppid()))
	return strings.FieldsFunc(string(line), func(r rune) bool { return r == 0 })
}

// sharesCache reports whether a go command can safely use what others have cached, in other trees too.
// It can't with -trimpath, which takes the folder out of the keys, so that findings and fixes
// would go to another copy's files. Nor can it when its output depends on whether a package
// was named, which Go 1.26 leaves out: with -diff, and for a package that may be a downloaded one.
func sharesCache(dir string, args []string, goFlags string) bool {
	if slices.Contains(args, standaloneFlag) {
		return true
	}
	verb := slices.IndexFunc(args, func(arg string) bool { return arg == "vet" || arg == "fix" })
	if verb < 0 {
		return false
	}
	args = append(strings.Fields(goFlags), args[verb+1:]...)
	for i := 0; i < len(args); i++ {
		arg := strings.Trim(args[i], `"'`)
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case !strings.HasPrefix(arg, "-"):
			if !strings.HasPrefix(arg, ".") || strings.Contains(filepath.Join(dir, arg), "/vendor/") {
				return false
			}
		case name == "trimpath" || name == "diff":
			return false
		case !hasValue && slices.Contains([]string{"C", "vettool", "fixtool", "tags"}, name):
			i++ // not a pattern
		}
	}
	return true
}

// copyModuleFiles writes go.mod and go.work, whose directives may bring other folders into the tree.
func copyModuleFiles(w io.Writer) error {
	cmd := exec.Command("go", "env", "GOMOD", "GOWORK")
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-json=false") // an empty one would not override go env -w
	out, err := cmd.Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	for file := range strings.Lines(string(out)) {
		text, _ := os.ReadFile(strings.TrimSuffix(file, "\n")) // there need be neither
		w.Write(text)
	}
	return nil
}
