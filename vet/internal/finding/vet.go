package finding

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A vetTree lists diagnostics by package and then by check.
type vetTree map[string]map[string][]vetDiagnostic

type vetDiagnostic struct {
	vetNote
	Fixes   []Fix     `json:"suggested_fixes,omitempty"`
	Related []vetNote `json:"related,omitempty"`
}

type vetNote struct {
	Start   string `json:"posn"`
	End     string `json:"end"`
	Message string `json:"message"`
}

// WriteVet writes findings as a vet tool does under -json.
func WriteVet(w io.Writer, findings []Finding) error {
	tree := vetTree{}
	for _, f := range findings {
		d := vetDiagnostic{vetNote: f.Note.vet(), Fixes: f.Fixes}
		for _, r := range f.Related {
			d.Related = append(d.Related, r.vet())
		}
		if tree[f.Package] == nil {
			tree[f.Package] = map[string][]vetDiagnostic{}
		}
		tree[f.Package][f.Check] = append(tree[f.Package][f.Check], d)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	return encoder.Encode(tree)
}

// ReadVet reads the output of go vet -json, which is one JSON object for each package.
func ReadVet(r io.Reader) ([]Finding, error) {
	var findings []Finding
	for decoder := json.NewDecoder(r); ; {
		var tree vetTree
		if err := decoder.Decode(&tree); err == io.EOF {
			return Sorted(findings), nil
		} else if err != nil {
			return nil, fmt.Errorf("reading the output of go vet: %w", err)
		}
		for pkg, checks := range tree {
			for check, diagnostics := range checks {
				for _, d := range diagnostics {
					findings = append(findings, d.finding(pkg, check))
				}
			}
		}
	}
}

func (d vetDiagnostic) finding(pkg, check string) Finding {
	f := Finding{Package: pkg, Check: check, Note: d.note(), Fixes: d.Fixes}
	for _, r := range d.Related {
		f.Related = append(f.Related, r.note())
	}
	return f
}

func (n Note) vet() vetNote { return vetNote{n.Start.String(), n.End.String(), n.Message} }

func (n vetNote) note() Note { return Note{n.Message, parsePosition(n.Start), parsePosition(n.End)} }

func parsePosition(s string) Position {
	file, column, ok1 := cutNumber(s)
	file, line, ok2 := cutNumber(file)
	if !ok1 || !ok2 {
		return Position{File: s}
	}
	return Position{file, line, column}
}

// cutNumber cuts ":N" from the end, since a file's name may hold colons too.
func cutNumber(s string) (rest string, n int, ok bool) {
	colon := strings.LastIndexByte(s, ':')
	n, err := strconv.Atoi(s[colon+1:])
	return s[:max(colon, 0)], n, colon >= 0 && err == nil
}
