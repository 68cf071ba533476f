package gen

import (
	"go/build"
	"go/build/constraint"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// ignoreLine marks a file that belongs to no build.
const ignoreLine = "//go:build ignore"

// A target is a build configuration.
type target struct {
	goos, goarch string
	tags         string // joined by commas
}

// platforms has an entry for each system and architecture that the runtime may build for.
var platforms = []string{
	"linux/amd64", "linux/arm64", "darwin/arm64", "darwin/amd64", "windows/amd64", "windows/arm64",
	"freebsd/amd64", "netbsd/amd64", "openbsd/amd64", "aix/ppc64", "linux/ppc64le", "linux/riscv64",
	"linux/s390x", "linux/loong64", "linux/386", "linux/arm",
}

func tagFlags(tags []string) []string {
	if len(tags) == 0 {
		return nil
	}
	return []string{"-tags=" + strings.Join(tags, ",")}
}

// matches reports whether the target builds a file with this name and //go:build line.
func (t target) matches(name, buildLine string) bool {
	ctx := build.Default
	ctx.CgoEnabled = ctx.CgoEnabled && t.goos == ctx.GOOS && t.goarch == ctx.GOARCH
	ctx.GOOS, ctx.GOARCH, ctx.BuildTags = t.goos, t.goarch, strings.Split(t.tags, ",")
	ctx.OpenFile = func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(buildLine + "\n\npackage p\n")), nil
	}
	ok, _ := ctx.MatchFile("", name)
	return ok
}

// targetFor finds a configuration that builds the source, as close as it can to
// this machine with the given tags. go generate does not pass its own tags on.
func targetFor(s *source, given []string) (target, bool) {
	choices := [][]string{given}
	if expr, err := constraint.Parse(s.buildLine); err == nil {
		for _, needed := range tagsFor(expr, true) {
			choices = append(choices, slices.Concat(given, needed), needed)
		}
	}
	for _, platform := range append([]string{build.Default.GOOS + "/" + build.Default.GOARCH}, platforms...) {
		goos, goarch, _ := strings.Cut(platform, "/")
		for _, tags := range choices {
			if t := (target{goos, goarch, strings.Join(tags, ",")}); t.matches(filepath.Base(s.path), s.buildLine) {
				return t, true
			}
		}
	}
	return target{}, false
}

// tagsFor returns, for each way in which expr can have the wanted value, the tags that -tags must set.
func tagsFor(expr constraint.Expr, want bool) (ways [][]string) {
	var x, y constraint.Expr
	both := want
	switch expr := expr.(type) {
	case *constraint.TagExpr:
		if want && settable(expr.Tag) {
			return [][]string{{expr.Tag}}
		}
		return [][]string{nil}
	case *constraint.NotExpr:
		return tagsFor(expr.X, !want)
	case *constraint.AndExpr:
		x, y = expr.X, expr.Y
	case *constraint.OrExpr:
		x, y, both = expr.X, expr.Y, !want
	}
	left, right := tagsFor(x, want), tagsFor(y, want)
	if !both {
		return append(left, right...)
	}
	for _, a := range left {
		for _, b := range right {
			ways = append(ways, slices.Concat(a, b))
		}
	}
	return ways
}

func settable(tag string) bool {
	return !isPlatform(tag) && !slices.Contains([]string{"ignore", "unix", "cgo", "gc", "gccgo"}, tag) && !strings.HasPrefix(tag, "go1.")
}

// isPlatform reports whether the go command takes word as a system or an architecture.
func isPlatform(word string) bool {
	return !strings.ContainsAny(word, "_.") && !target{goos: "none", goarch: "none"}.matches("x_"+word+".go", "")
}

// splitName splits a file's name before the suffixes that constrain its build,
// as in "halo" and "_linux_test.go".
func splitName(path string) (stem, suffix string) {
	name := filepath.Base(path)
	stem = strings.TrimSuffix(strings.TrimSuffix(name, ".go"), "_test")
	for range 2 {
		if i := strings.LastIndex(stem, "_"); i > 0 && isPlatform(stem[i+1:]) {
			stem = stem[:i]
		}
	}
	return stem, name[len(stem):]
}
