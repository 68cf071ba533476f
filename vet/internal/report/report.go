// Package report prints findings: as plain lines, with source excerpts, as JSON and as SARIF.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// Plain prints a file:line:col: line for each finding, and an indented one for each
// link of its chain. Paths are relative to dir where that is shorter.
func Plain(w io.Writer, dir string, findings []finding.Finding) error {
	var out strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&out, "%s: %s (%s)\n", shortPosition(dir, f.Start), f.Message, f.Check)
		for _, r := range f.Related {
			fmt.Fprintf(&out, "\t%s: %s\n", shortPosition(dir, r.Start), r.Message)
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// JSON prints one array of findings.
func JSON(w io.Writer, findings []finding.Finding) error {
	return writeJSON(w, append([]finding.Finding{}, findings...))
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// ShortPath returns file relative to dir, if that is shorter.
func ShortPath(dir, file string) string {
	if relative, err := filepath.Rel(dir, file); err == nil && len(relative) < len(file) {
		return relative
	}
	return file
}

func shortPosition(dir string, p finding.Position) finding.Position {
	p.File = ShortPath(dir, p.File)
	return p
}
