// Package fix works out what files become when the findings' fixes are applied.
package fix

import (
	"fmt"
	"go/format"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// A Change is a file's content before and after the fixes.
type Change struct {
	File     string
	Old, New string
}

// Diff returns the change as a unified diff that calls the file by the given name.
func (c Change) Diff(name string) string { return udiff.Unified(name, name, c.Old, c.New) }

// Plan applies the first fix of each finding, in memory. It also returns the findings
// that it leaves, because they have no fix or theirs collides with an earlier one.
func Plan(findings []finding.Finding) (changes []Change, left []finding.Finding, err error) {
	edits := map[string][]udiff.Edit{}
	for _, f := range findings {
		if len(f.Fixes) == 0 || !merge(edits, f.Fixes[0]) {
			left = append(left, f)
		}
	}
	for _, file := range slices.Sorted(maps.Keys(edits)) {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, nil, err
		}
		change := Change{File: file, Old: string(data)}
		if change.New, err = apply(change.Old, edits[file]); err != nil {
			return nil, nil, fmt.Errorf("fixing %s: %w", file, err)
		}
		changes = append(changes, change)
	}
	return changes, left, nil
}

// merge adds all of a fix's edits, or none.
func merge(accepted map[string][]udiff.Edit, fix finding.Fix) bool {
	byFile := map[string][]udiff.Edit{}
	for _, e := range fix.Edits {
		byFile[e.File] = append(byFile[e.File], udiff.Edit{Start: e.Start, End: e.End, New: e.New})
	}
	for file, edits := range byFile {
		udiff.SortEdits(edits)
		merged, ok := udiff.Merge(accepted[file], edits)
		if !ok {
			return false
		}
		byFile[file] = merged
	}
	maps.Copy(accepted, byFile)
	return true
}

// apply keeps the file's line endings, and runs gofmt only if the file was in gofmt's form.
func apply(old string, edits []udiff.Edit) (string, error) {
	if strings.Contains(old, "\r\n") {
		for i := range edits {
			edits[i].New = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(edits[i].New)
		}
	}
	edited, err := udiff.Apply(old, edits)
	if err != nil {
		return "", err
	}
	formatted, err := format.Source([]byte(edited))
	if err != nil {
		return "", fmt.Errorf("the result would not parse: %w", err)
	}
	if before, _ := format.Source([]byte(old)); string(before) == old {
		return string(formatted), nil
	}
	return edited, nil
}
