package catalog

import (
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestSettingsAreThoseThatTheRuntimeReads(t *testing.T) {
	variable := regexp.MustCompile(`"(MPIVET_[A-Z_]+)"`)
	read := map[string]bool{}
	runtime := os.DirFS("../../runtime")
	err := fs.WalkDir(runtime, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") {
			return err
		}
		source, err := fs.ReadFile(runtime, path)
		for _, match := range variable.FindAllStringSubmatch(string(source), -1) {
			read[match[1]] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, s := range Settings {
		listed = append(listed, s.Name)
	}
	if slices.Sort(listed); !slices.Equal(listed, slices.Sorted(maps.Keys(read))) {
		t.Errorf("Settings lists %v\nthe runtime reads %v", listed, slices.Sorted(maps.Keys(read)))
	}
}
