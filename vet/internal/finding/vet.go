package finding

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A Build is one of the forms in which go vet checks a package.
type Build struct {
	Package string
	Variant Variant
}

// A Variant tells a package's builds apart.
type Variant string

const (
	Plain         Variant = ""
	WithTests     Variant = "with tests"
	ForOtherTests Variant = "for other tests" // on top of a package that is built with its tests
)

// No import path has a space.
func (b Build) String() string { return strings.TrimSpace(b.Package + " " + string(b.Variant)) }

func parseBuild(s string) Build {
	pkg, variant, _ := strings.Cut(s, " ")
	return Build{pkg, Variant(variant)}
}

// A vetTree lists diagnostics by build and then by check.
type vetTree map[string]map[string][]vetDiagnostic

type vetDiagnostic struct {
	Category string `json:"category,omitempty"`
	vetNote
	Fixes   []Fix     `json:"suggested_fixes,omitempty"`
	Related []vetNote `json:"related,omitempty"`
}

type vetNote struct {
	Start   string `json:"posn"`
	End     string `json:"end"`
	Message string `json:"message"`
}

// WriteVet writes findings as a vet tool does under -json. With no findings
// it still names the build, as proof that it was checked.
func WriteVet(w io.Writer, build Build, findings []Finding) error {
	checks := map[string][]vetDiagnostic{}
	for _, f := range findings {
		d := vetDiagnostic{Category: f.Category, vetNote: f.Note.vet(), Fixes: f.Fixes}
		for _, r := range f.Related {
			d.Related = append(d.Related, r.vet())
		}
		checks[f.Check] = append(checks[f.Check], d)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "\t")
	return encoder.Encode(vetTree{build.String(): checks})
}

// ReadVet reads the output of go vet -json. It has an entry for each build that was checked.
func ReadVet(r io.Reader) (map[Build][]Finding, error) {
	builds := map[Build][]Finding{}
	for decoder := json.NewDecoder(r); ; {
		var tree vetTree
		if err := decoder.Decode(&tree); err == io.EOF {
			return builds, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading the output of go vet: %w", err)
		}
		for name, checks := range tree {
			build := parseBuild(name)
			findings := builds[build]
			for check, diagnostics := range checks {
				for _, d := range diagnostics {
					findings = append(findings, d.finding(build.Package, check))
				}
			}
			builds[build] = findings
		}
	}
}

func (d vetDiagnostic) finding(pkg, check string) Finding {
	f := Finding{Package: pkg, Check: check, Category: d.Category, Note: d.note(), Fixes: d.Fixes}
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
