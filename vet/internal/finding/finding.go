// Package finding holds diagnostics in a form that outlives the process that
// found them, and carries them in the JSON that go vet expects of a vet tool.
package finding

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/analysis"
)

// A Finding is one mistake. Its JSON form is the output of mpivet -json.
type Finding struct {
	Package  string `json:"package"`
	Check    string `json:"check"`
	URL      string `json:"url,omitempty"`
	Category string `json:"category,omitempty"`
	Note
	Related []Note `json:"related,omitempty"`
	Fixes   []Fix  `json:"fixes,omitempty"`
}

// A Note is a message about a stretch of source.
type Note struct {
	Message string   `json:"message"`
	Start   Position `json:"start"`
	End     Position `json:"end"`
}

// A Position counts lines and columns from 1, and columns in bytes. Zero means unknown.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// A Fix is a set of edits to be made together or not at all.
type Fix struct {
	Message string `json:"message"`
	Edits   []Edit `json:"edits"`
}

// An Edit replaces a file's bytes from offset Start up to End.
type Edit struct {
	File   string `json:"filename"`
	Start  int    `json:"start"`
	End    int    `json:"end"`
	New    string `json:"new"`
	Digest string `json:"sha256"` // of the file as it was analysed
}

// Digest returns what an [Edit] records of a file's text.
func Digest(text []byte) string { return fmt.Sprintf("%x", sha256.Sum256(text)) }

// Digests has the digest of each file of a package, by name.
type Digests map[string]string

// New resolves a diagnostic's positions.
func New(fset *token.FileSet, digests Digests, check string, d analysis.Diagnostic) Finding {
	f := Finding{Check: check, Category: d.Category, Note: newNote(fset, d.Pos, d.End, d.Message)}
	for _, r := range d.Related {
		f.Related = append(f.Related, newNote(fset, r.Pos, r.End, r.Message))
	}
	for _, suggested := range d.SuggestedFixes {
		if fix, ok := newFix(fset, digests, suggested); ok {
			f.Fixes = append(f.Fixes, fix)
		}
	}
	return f
}

func newNote(fset *token.FileSet, start, end token.Pos, message string) Note {
	resolve := func(pos token.Pos) Position {
		p := fset.Position(pos)
		return Position{p.Filename, p.Line, p.Column}
	}
	return Note{message, resolve(start), resolve(cmp.Or(end, start))}
}

// newFix refuses to edit a file of another package, or one that stands in for another,
// as cgo's output does: the offsets would not fit the file that the user sees.
func newFix(fset *token.FileSet, digests Digests, suggested analysis.SuggestedFix) (Fix, bool) {
	fix := Fix{Message: suggested.Message}
	for _, e := range suggested.TextEdits {
		file := fset.File(e.Pos)
		if file == nil || digests[file.Name()] == "" || file.Name() != fset.Position(e.Pos).Filename {
			return Fix{}, false
		}
		fix.Edits = append(fix.Edits, Edit{file.Name(), file.Offset(e.Pos), file.Offset(cmp.Or(e.End, e.Pos)), string(e.NewText), digests[file.Name()]})
	}
	return fix, len(fix.Edits) > 0
}

// Sorted orders findings by position and drops repeats.
func Sorted(findings []Finding) []Finding {
	identity := func(a, b Finding) int {
		return cmp.Or(compareNotes(a.Note, b.Note), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Category, b.Category))
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(identity(a, b), slices.CompareFunc(a.Related, b.Related, compareNotes))
	})
	return slices.CompactFunc(findings, func(a, b Finding) bool { return identity(a, b) == 0 })
}

func compareNotes(a, b Note) int {
	return cmp.Or(
		cmp.Compare(a.Start.File, b.Start.File),
		cmp.Compare(a.Start.Line, b.Start.Line),
		cmp.Compare(a.Start.Column, b.Start.Column),
		cmp.Compare(a.Message, b.Message),
	)
}
