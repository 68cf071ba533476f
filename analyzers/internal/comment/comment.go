// Package comment reads //mpivet: directives and finds the code that each covers.
package comment

import (
	"go/ast"
	"go/token"
	"strings"
)

// The verbs of directives.
const (
	Ignore  = "ignore"
	Uniform = "uniform"
)

// A Directive is one comment of the form //mpivet:VERB WORDS.
type Directive struct {
	*ast.Comment
	Verb  string
	Words []string
	// Node is the statement or declaration that starts on the comment's line,
	// or else on the line below its comment group. It is nil if there is none.
	Node ast.Node
	// Line is the line of code that the directive is about.
	Line int
}

// Covers reports whether pos lies in the code that the directive is about.
func (d *Directive) Covers(fset *token.FileSet, pos token.Pos) bool {
	if d.Node != nil && d.Node.Pos() <= pos && pos < d.Node.End() {
		return true
	}
	file := fset.File(d.Pos())
	return fset.File(pos) == file && line(file, pos) == d.Line
}

// Directives returns the directives of the files, in order.
func Directives(fset *token.FileSet, files []*ast.File) []*Directive {
	var all []*Directive
	for _, f := range files {
		var lines *codeLines
		for _, group := range f.Comments {
			for _, c := range group.List {
				d := parse(c)
				if d == nil {
					continue
				}
				if lines == nil {
					lines = indexLines(fset.File(f.Pos()), f)
				}
				d.Line = line(lines.file, c.Pos())
				if !lines.hasCode[d.Line] {
					d.Line = line(lines.file, group.End()) + 1
				}
				d.Node = lines.starts[d.Line]
				all = append(all, d)
			}
		}
	}
	return all
}

func parse(c *ast.Comment) *Directive {
	text, ok := strings.CutPrefix(strings.TrimLeft(c.Text[2:], " \t"), "mpivet:")
	// With a space on both sides of "mpivet:", the comment is prose.
	if !ok || c.Text[1] == '*' || c.Text[2] != 'm' && strings.HasPrefix(text, " ") {
		return nil
	}
	text, _, _ = strings.Cut(text, " // ")
	d := &Directive{Comment: c}
	if words := strings.Fields(text); len(words) > 0 {
		d.Verb, d.Words = words[0], words[1:]
	}
	return d
}

type codeLines struct {
	file    *token.File
	hasCode map[int]bool
	starts  map[int]ast.Node // the outermost statement or declaration that starts on a line
}

func indexLines(file *token.File, f *ast.File) *codeLines {
	l := &codeLines{file, map[int]bool{}, map[int]ast.Node{}}
	ast.Inspect(f, func(n ast.Node) bool {
		switch n.(type) {
		case nil, *ast.CommentGroup:
			return false
		case *ast.BlockStmt:
		case ast.Stmt, ast.Decl, ast.Spec:
			if first := line(file, n.Pos()); l.starts[first] == nil {
				l.starts[first] = n
			}
		}
		l.hasCode[line(file, n.Pos())] = true
		l.hasCode[line(file, n.End())] = true
		return true
	})
	return l
}

// line ignores //line comments, which would separate a directive from its code.
func line(file *token.File, pos token.Pos) int { return file.PositionFor(pos, false).Line }
