package report

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"golang.org/x/tools/go/analysis"
	"honnef.co/go/tools/sarif"

	"github.com/mpivet/mpivet/internal/version"
	"github.com/mpivet/mpivet/vet/internal/finding"
)

const (
	sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	sourceRoot  = "SRCROOT"
)

// sarifRun is a sarif.Run that can say "no results" with an empty list, as the standard demands.
type sarifRun struct {
	Tool        map[string]sarifDriver            `json:"tool"`
	Invocations []sarif.Invocation                `json:"invocations"`
	Bases       map[string]sarif.ArtifactLocation `json:"originalUriBaseIds"`
	ColumnKind  string                            `json:"columnKind"`
	Results     []sarif.Result                    `json:"results"`
}

// SARIF prints a SARIF 2.1.0 log, with paths relative to root where they lie below it.
// If some packages could not be checked, complete is false.
func SARIF(w io.Writer, root string, checks []*analysis.Analyzer, findings []finding.Finding, complete bool) error {
	run := sarifRun{
		Tool:        map[string]sarifDriver{"driver": newSARIFDriver(checks)},
		Invocations: []sarif.Invocation{{ExecutionSuccessful: complete}},
		Bases:       map[string]sarif.ArtifactLocation{sourceRoot: {URI: strings.TrimSuffix(fileURI(root), "/") + "/"}},
		ColumnKind:  "utf16CodeUnits",
		Results:     []sarif.Result{},
	}
	builder := sarifBuilder{root, sources{}}
	for _, f := range findings {
		result, err := builder.result(f)
		if err != nil {
			return err
		}
		run.Results = append(run.Results, result)
	}
	return writeJSON(w, map[string]any{"$schema": sarifSchema, "version": sarif.Version, "runs": []sarifRun{run}})
}

type sarifDriver struct {
	sarif.ToolComponent
	Rules []sarifRule `json:"rules"`
}

// A sarifRule adds what GitHub's code scanning requires of a rule, or shows.
type sarifRule struct {
	sarif.ReportingDescriptor
	Name            string        `json:"name"`
	FullDescription sarif.Message `json:"fullDescription"`
}

// maxDescription is the most characters that GitHub takes in one.
const maxDescription = 1024

func newSARIFDriver(checks []*analysis.Analyzer) sarifDriver {
	driver := sarifDriver{
		ToolComponent: sarif.ToolComponent{Name: "mpivet", Version: version.String(), InformationURI: "https://" + version.Module},
		Rules:         []sarifRule{},
	}
	for _, a := range checks {
		short, full := sarifMessage(Summary(a)), sarifMessage(paragraph(a, 1))
		if full.Text == "" || len(full.Text) > maxDescription {
			full = short
		}
		driver.Rules = append(driver.Rules, sarifRule{Name: a.Name, FullDescription: full, ReportingDescriptor: sarif.ReportingDescriptor{
			ID:                   a.Name,
			ShortDescription:     short,
			Help:                 sarifMessage(Explanation(a)),
			HelpURI:              a.URL,
			DefaultConfiguration: sarif.ReportingConfiguration{Enabled: true, Level: sarif.Warning},
		}})
	}
	return driver
}

type sarifBuilder struct {
	root    string
	sources sources
}

func (b sarifBuilder) result(f finding.Finding) (sarif.Result, error) {
	result := sarif.Result{
		RuleID:       f.Check,
		Kind:         sarif.Fail,
		Level:        sarif.Warning,
		Message:      sarifMessage(f.Message),
		Locations:    []sarif.Location{b.location(f.Note)},
		Suppressions: []sarif.Suppression{},
	}
	for i, r := range f.Related {
		location := b.location(r)
		location.ID, location.Message = i+1, new(sarifMessage(r.Message))
		result.RelatedLocations = append(result.RelatedLocations, location)
	}
	for _, fix := range f.Fixes {
		changes, err := b.changes(fix.Edits)
		if err != nil {
			return sarif.Result{}, err
		}
		result.Fixes = append(result.Fixes, sarif.Fix{Description: sarifMessage(fix.Message), ArtifactChanges: changes})
	}
	return result, nil
}

// sarifMessage escapes brackets where Go code such as f[T](x) would read as a link,
// and braces, which would read as placeholders (SARIF 3.11.5 and 3.11.6).
func sarifMessage(text string) sarif.Message {
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return sarif.Message{Text: strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

func (b sarifBuilder) changes(edits []finding.Edit) ([]sarif.ArtifactChange, error) {
	var changes []sarif.ArtifactChange
	index := map[string]int{}
	for _, e := range edits {
		data, err := os.ReadFile(e.File)
		if err != nil {
			return nil, err
		}
		if _, ok := index[e.File]; !ok {
			index[e.File] = len(changes)
			changes = append(changes, sarif.ArtifactChange{ArtifactLocation: b.artifact(e.File)})
		}
		change := &changes[index[e.File]]
		change.Replacements = append(change.Replacements, sarif.Replacement{
			DeletedRegion:   b.region(positionAt(e.File, data, e.Start), positionAt(e.File, data, e.End)),
			InsertedContent: sarif.ArtifactContent{Text: e.New},
		})
	}
	return changes, nil
}

func positionAt(file string, data []byte, offset int) finding.Position {
	before := string(data[:min(offset, len(data))])
	return finding.Position{File: file, Line: strings.Count(before, "\n") + 1, Column: len(before) - strings.LastIndexByte(before, '\n')}
}

func (b sarifBuilder) location(n finding.Note) sarif.Location {
	return sarif.Location{PhysicalLocation: sarif.PhysicalLocation{
		ArtifactLocation: b.artifact(n.Start.File),
		Region:           b.region(n.Start, n.End),
	}}
}

func (b sarifBuilder) region(start, end finding.Position) sarif.Region {
	return sarif.Region{StartLine: max(start.Line, 1), StartColumn: b.column(start), EndLine: max(end.Line, 1), EndColumn: b.column(end)}
}

// column converts from bytes to UTF-16 code units.
func (b sarifBuilder) column(p finding.Position) int {
	before, _, ok := b.sources.cut(p)
	if !ok {
		return max(p.Column, 1)
	}
	return len(utf16.Encode([]rune(before))) + 1
}

func (b sarifBuilder) artifact(file string) sarif.ArtifactLocation {
	relative, err := filepath.Rel(b.root, file)
	if err != nil || !filepath.IsLocal(relative) {
		return sarif.ArtifactLocation{URI: fileURI(file)}
	}
	return sarif.ArtifactLocation{URI: (&url.URL{Path: filepath.ToSlash(relative)}).String(), URIBaseID: sourceRoot}
}

func fileURI(file string) string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(file), "/") // a drive letter needs the slash too
	return (&url.URL{Scheme: "file", Path: path}).String()
}
