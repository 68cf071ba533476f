// Package fix holds what the checks' suggested fixes share: edits of whole lines,
// the way a function handles errors, and proof that code does not communicate.
package fix

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
)

// A Source is the syntax of a package.
type Source struct {
	*types.Info
	pass  *analysis.Pass
	root  inspector.Cursor
	decls map[*types.Func]*ast.FuncDecl
	uses  map[types.Object][]inspector.Cursor
	quiet map[*ast.FuncDecl]bool
	texts map[*token.File][]byte
}

// Suggest gives each finding the fix that suggest returns for the node that it is about, if that has edits.
func Suggest(pass *analysis.Pass, findings []analysis.Diagnostic, suggest func(*Source, inspector.Cursor, analysis.Diagnostic) analysis.SuggestedFix) {
	if len(findings) == 0 {
		return
	}
	s := newSource(pass)
	for i, d := range findings {
		if at, ok := s.Find(d.Pos, d.End); ok && s.bytes(d.Pos) != nil {
			if f := suggest(s, at, d); len(f.TextEdits) > 0 {
				findings[i].SuggestedFixes = []analysis.SuggestedFix{f}
			}
		}
	}
}

func newSource(pass *analysis.Pass) *Source {
	s := &Source{
		Info: pass.TypesInfo, pass: pass, root: inspector.New(pass.Files).Root(),
		decls: map[*types.Func]*ast.FuncDecl{}, uses: map[types.Object][]inspector.Cursor{},
		quiet: map[*ast.FuncDecl]bool{}, texts: map[*token.File][]byte{},
	}
	for c := range s.root.Preorder((*ast.FuncDecl)(nil), (*ast.Ident)(nil)) {
		switch n := c.Node().(type) {
		case *ast.FuncDecl:
			if fn, ok := s.Defs[n.Name].(*types.Func); ok && n.Body != nil {
				s.decls[fn] = n
			}
		case *ast.Ident:
			if obj := s.Uses[n]; obj != nil {
				s.uses[obj] = append(s.uses[obj], c)
			}
		}
	}
	return s
}

// Find returns the innermost node that covers a range.
func (s *Source) Find(pos, end token.Pos) (inspector.Cursor, bool) {
	return s.root.FindByPos(pos, max(pos, end))
}

// UsesOf returns the identifiers that use an object, in the order of the source.
func (s *Source) UsesOf(obj types.Object) []inspector.Cursor { return s.uses[obj] }

// bytes returns the file that holds pos, or nil if that is not what the user edits, as with cgo.
func (s *Source) bytes(pos token.Pos) []byte {
	file := s.pass.Fset.File(pos)
	text, ok := s.texts[file]
	if !ok && file.Position(pos).Filename == file.Name() {
		if read, err := s.pass.ReadFile(file.Name()); err == nil && len(read) == file.Size() {
			text = read
		}
		s.texts[file] = text
	}
	return text
}

func (s *Source) between(pos, end token.Pos) string {
	file := s.pass.Fset.File(pos)
	return string(s.bytes(pos)[file.Offset(pos):file.Offset(end)])
}

// Text returns the source of a node in the file of a finding, with plain line ends.
func (s *Source) Text(n ast.Node) string {
	return strings.ReplaceAll(s.between(n.Pos(), n.End()), "\r\n", "\n")
}

func (s *Source) line(pos token.Pos) int { return s.pass.Fset.PositionFor(pos, false).Line }

func (s *Source) lineStart(pos token.Pos, down int) token.Pos {
	return s.pass.Fset.File(pos).LineStart(s.line(pos) + down)
}

// Lines are those of one statement, together with the comments and blank lines above it.
type Lines struct {
	source   *Source
	pos, end token.Pos
	Indent   string
}

// LinesOf returns the lines of a statement in a list, unless it shares one with other code.
func (s *Source) LinesOf(stmt inspector.Cursor) (Lines, bool) {
	n, before, after := stmt.Node(), stmt.Parent().Node().Pos(), token.NoPos
	switch parent := stmt.Parent().Node().(type) {
	case *ast.BlockStmt:
		after = parent.Rbrace
	case *ast.CaseClause:
		before, after = parent.Colon, stmt.Parent().Parent().Node().End()
	default:
		return Lines{}, false
	}
	list, i := Siblings(stmt)
	if i+1 < len(list) {
		after = list[i+1].Pos()
	}
	if i > 0 {
		before = list[i-1].End()
	}
	if s.line(before) == s.line(n.Pos()) || s.line(n.End()) == s.line(after) {
		return Lines{}, false
	}
	l := Lines{s, s.lineStart(before, 1), s.lineStart(n.End(), 1), s.between(s.lineStart(n.Pos(), 0), n.Pos())}
	// A general comment that starts after either statement may run on over several lines.
	runsOn := strings.Contains(s.between(before, l.pos)+s.between(n.End(), l.end), "/*")
	return l, !runsOn && strings.TrimSpace(l.Indent) == ""
}

// Before inserts code above the lines.
func (l Lines) Before(code string) analysis.TextEdit { return l.insert(l.pos, code) }

// After inserts code below the lines.
func (l Lines) After(code string) analysis.TextEdit { return l.insert(l.end, code) }

// Replace puts code in the place of the lines' statement.
func (l Lines) Replace(stmt ast.Node, code string) analysis.TextEdit {
	return analysis.TextEdit{Pos: stmt.Pos(), End: stmt.End(), NewText: bytes.TrimSpace(l.insert(l.pos, code).NewText)}
}

// MoveBefore moves the lines above others of the same list.
func (l Lines) MoveBefore(other Lines) []analysis.TextEdit {
	return l.source.swap(other.pos, l.pos, l.end)
}

// MoveAfter moves the lines below others of the same list.
func (l Lines) MoveAfter(other Lines) []analysis.TextEdit {
	return l.source.swap(l.pos, l.end, other.end)
}

// swap is one edit, since an edit that only deletes makes editors grey the code out.
func (s *Source) swap(pos, middle, end token.Pos) []analysis.TextEdit {
	return []analysis.TextEdit{{Pos: pos, End: end, NewText: []byte(s.between(middle, end) + s.between(pos, middle))}}
}

func (l Lines) insert(at token.Pos, code string) analysis.TextEdit {
	newline := "\n"
	if strings.HasSuffix(l.source.between(l.pos, l.end), "\r\n") {
		newline = "\r\n"
	}
	var text []byte
	for line := range strings.SplitSeq(code, "\n") {
		text = append(text, l.Indent+line+newline...)
	}
	return analysis.TextEdit{Pos: at, End: at, NewText: text}
}

// Lookup returns what a name means at a place, or nil.
func (s *Source) Lookup(name string, at token.Pos) types.Object {
	_, obj := s.pass.Pkg.Scope().Innermost(at).LookupParent(name, at)
	return obj
}
