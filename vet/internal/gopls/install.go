// Package gopls builds mpivet-gopls, which is gopls with mpivet's checks inside.
//
// Gopls has no plugins, so the installer lays out a small module in a temporary folder:
// main.go from this package, the source that mpivet carries within itself, and a
// requirement on gopls. The go command does the rest.
package gopls

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	_ "github.com/mpivet/mpivet" // provides source.Files
	"github.com/mpivet/mpivet/internal/source"
	"github.com/mpivet/mpivet/internal/version"
)

// Version is the release of gopls that is built.
const Version = "v0.23.0"

// Gopls uses internal packages of x/tools, so it builds only with the very version that
// it requires. The checks must therefore keep to what that version has.
const goMod = `module golang.org/x/tools/gopls/mpivet-gopls

go 1.26.0

require (
	` + version.Module + ` v0.0.0
	golang.org/x/tools/gopls ` + Version + `
)

replace ` + version.Module + ` => ./mpivet

replace golang.org/x/tools => golang.org/x/tools v0.47.1-0.20260707181000-a299dadba899
`

// Install builds mpivet-gopls into GOBIN, and tells of its progress on w.
func Install(ctx context.Context, w io.Writer) error {
	dir, err := os.MkdirTemp("", "mpivet-gopls-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := layOut(dir); err != nil {
		return fmt.Errorf("preparing the build: %w", err)
	}

	fmt.Fprintf(w, "[1/2] Fetching gopls %s and what it needs\n", Version)
	list := goCommand(ctx, dir, "list", "-deps", "-f={{.ImportPath}} {{.Target}}")
	list.Stderr = w
	out, err := list.Output()
	if err != nil {
		return explain(ctx, "fetch gopls", err, "This step needs Go 1.26 or later on the PATH, and the module proxy that 'go env GOPROXY' names.")
	}
	packages := strings.Split(strings.TrimSpace(string(out)), "\n") // the program is last
	_, target, _ := strings.Cut(packages[len(packages)-1], " ")

	fmt.Fprintf(w, "[2/2] Building it with the checks of mpivet %s (a minute or two, the first time)\n", version.String())
	install := goCommand(ctx, dir, "install", "-v", "-ldflags=-X main.version="+combinedVersion())
	install.Stderr = &progress{w: w, total: len(packages)}
	if err := install.Run(); err != nil {
		return explain(ctx, "build "+target, err, "Check that the folder can be written (GOBIN chooses another), and that this Go version can build gopls "+Version+".")
	}
	fmt.Fprintf(w, "Installed %s\nHave your editor start it in place of gopls: https://%s/blob/main/docs/editors.md\n", target, version.Module)
	return nil
}

func layOut(dir string) error {
	if err := os.CopyFS(filepath.Join(dir, "mpivet"), source.Files); err != nil {
		return err
	}
	for from, to := range map[string]string{
		"go.sum":                        "go.sum",
		"vet/internal/gopls/main.go":    "main.go",
		"vet/internal/hosted/hosted.go": "hosted/hosted.go",
	} {
		data, err := fs.ReadFile(source.Files, from)
		if err != nil {
			return err
		}
		to = filepath.Join(dir, to)
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(to, bytes.TrimPrefix(data, []byte("//go:build ignore")), 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o666)
}

// goCommand overrides the settings that users make for their own projects.
func goCommand(ctx context.Context, dir, verb string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", append([]string{verb, "-mod=mod", "-buildvcs=false"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	return cmd
}

// combinedVersion stays a semantic version of gopls, since editors compare it.
func combinedVersion() string {
	return Version + "+mpivet-" + strings.NewReplacer("(", "", ")", "", "+", "-").Replace(version.String())
}

func explain(ctx context.Context, step string, err error, advice string) error {
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return fmt.Errorf("could not %s: %w\n%s", step, err, advice)
}
