// Package gopls builds mpivet-gopls, which is gopls with mpivet's checks inside.
//
// Gopls has no plugins, so the installer lays out a small module in a temporary folder:
// the files of _program, the source that mpivet carries within itself, and a
// requirement on gopls. The go command does the rest.
package gopls

import (
	"context"
	"errors"
	"fmt"
	goversion "go/version"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/mpivet/mpivet"
	"github.com/mpivet/mpivet/internal/version"
)

// A release of gopls uses internal packages of x/tools, so it builds only with the very
// version that it requires. The checks must therefore keep to what the oldest of those has.
type release struct{ goVersion, gopls, tools string }

// releaseFor returns the newest gopls that a version of Go can build.
// The files of _program have the same condition.
func releaseFor(goVersion string) release {
	if goversion.Compare(goVersion, "go1.27.0") >= 0 {
		return release{"1.27.0", "v0.25.0", "v0.53.1-0.20261204192905-8cc1ff0a71e0"}
	}
	return release{"1.26.0", "v0.23.0", "v0.47.1-0.20260707181000-a299dadba899"}
}

func (r release) goMod() string {
	return `module golang.org/x/tools/gopls/mpivet-gopls

go ` + r.goVersion + `

require (
	` + version.Module + ` v0.0.0
	golang.org/x/tools/gopls ` + r.gopls + `
)

replace ` + version.Module + ` => ./mpivet

replace golang.org/x/tools => golang.org/x/tools ` + r.tools + "\n"
}

// Install builds mpivet-gopls into GOBIN, and tells of its progress on w.
func Install(ctx context.Context, w io.Writer) error {
	// The user's folder chooses the toolchain, so that gopls knows the language of the code there.
	env := exec.CommandContext(ctx, "go", "env", "-json=false", "GOVERSION")
	env.Stderr = w
	toolchain, err := env.Output()
	if err != nil {
		return explain(ctx, "run the go command", err, "This step needs Go 1.26 or later on the PATH.")
	}
	goVersion, _, _ := strings.Cut(strings.TrimSpace(string(toolchain)), " ")
	r := releaseFor(goVersion)

	dir, err := os.MkdirTemp("", "mpivet-gopls-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := layOut(dir, r); err != nil {
		return fmt.Errorf("preparing the build: %w", err)
	}

	fmt.Fprintf(w, "[1/2] Fetching gopls %s and what it needs\n", r.gopls)
	list := goCommand(ctx, dir, "list", "-json=false", "-test=false", "-deps", "-f={{.ImportPath}} {{.Target}}")
	list.Stderr = w
	out, err := list.Output()
	if err != nil {
		return explain(ctx, "fetch gopls", err, "This step needs Go 1.26 or later on the PATH, and the module proxy that 'go env GOPROXY' names.")
	}
	packages := strings.Split(strings.TrimSpace(string(out)), "\n") // the program is last
	_, target, _ := strings.Cut(packages[len(packages)-1], " ")

	fmt.Fprintf(w, "[2/2] Building it with the checks of mpivet %s (a minute or two, the first time)\n", version.String())
	install := goCommand(ctx, dir, "install", "-v", "-ldflags=-X main.version="+r.combinedVersion())
	install.Stderr = &progress{w: w, total: len(packages)}
	if err := install.Run(); err != nil {
		return explain(ctx, "build "+target, err, "Check that the folder can be written (GOBIN chooses another), and that this Go version can build gopls "+r.gopls+".")
	}
	fmt.Fprintf(w, "Installed %s\nHave your editor start it in place of gopls: https://%s/blob/main/docs/editors.md\n", target, version.Module)
	return nil
}

func layOut(dir string, r release) error {
	for from, to := range map[string]string{".": "mpivet", "vet/internal/gopls/_program": ".", "vet/internal/hosted": "hosted"} {
		files, err := fs.Sub(mpivet.ChecksSource, from)
		if err != nil {
			return err
		}
		if err := os.CopyFS(filepath.Join(dir, to), files); err != nil {
			return err
		}
	}
	if err := os.Rename(filepath.Join(dir, "mpivet", "go.sum"), filepath.Join(dir, "go.sum")); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), []byte(r.goMod()), 0o666)
}

// goCommand overrides the settings that users make for their own projects.
func goCommand(ctx context.Context, dir, verb string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", append([]string{verb, "-mod=mod", "-buildvcs=false"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	return cmd
}

// combinedVersion stays a semantic version of gopls, since editors compare it.
func (r release) combinedVersion() string {
	return r.gopls + "+mpivet-" + strings.NewReplacer("(", "", ")", "", "+", "-").Replace(version.String())
}

func explain(ctx context.Context, step string, err error, advice string) error {
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return fmt.Errorf("could not %s: %w\n%s", step, err, advice)
}
