// Package manual tests that the README and docs/ tell the truth.
package manual

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

var (
	codePattern = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	linkPattern = regexp.MustCompile(`\]\(([^):#]+)[#)]`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range glob(t, "*.md", "docs/*.md", "docs/*/*.md", "examples/*.md", "examples/*/*.md") {
		prose := codePattern.ReplaceAllString(read(t, page), "")
		for _, link := range linkPattern.FindAllStringSubmatch(prose, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s links to %s, which is missing", page, link[1])
			}
		}
	}
}

func TestREADMEListsEveryPage(t *testing.T) {
	readme := read(t, filepath.Join(testenv.Root(), "README.md"))
	for _, page := range glob(t, "docs/*.md") {
		if link := "(docs/" + filepath.Base(page) + ")"; !strings.Contains(readme, link) {
			t.Errorf("the README has no link %s", link)
		}
	}
}

func glob(t *testing.T, patterns ...string) (files []string) {
	for _, pattern := range patterns {
		matches, err := fs.Glob(os.DirFS(testenv.Root()), pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range matches {
			files = append(files, filepath.Join(testenv.Root(), match))
		}
	}
	return files
}

func read(t *testing.T, file string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
