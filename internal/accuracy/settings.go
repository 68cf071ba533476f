package accuracy

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"path"
	"slices"
	"strings"
	"text/template"

	"golang.org/x/tools/go/ast/inspector"
)

//go:embed testdata/settings.tmpl
var settingsText string

var settingsTemplates = template.Must(template.New("").Funcs(template.FuncMap{"upper": strings.ToUpper}).Parse(settingsText))

// A setting is a field of the variable tuning, which the templates declare and fill.
type setting struct{ Name, Type, Value string }

// A tuning is a program's settings and the way that it gets them.
type tuning struct {
	Name      string // of the file, and the prefix of the variables
	Package   string
	Settings  []setting
	Format    string // json, txt or env
	Defaults  bool
	InJob     bool // they are read when the job starts, not when the package is initialized
	Broadcast bool
}

// settings has the top package read its numeric constants and literal sizes from a file or the environment.
// Literals of one value share a setting, and a constant that is computed from others still is.
func settings(d *draft) bool {
	k, t := findConstants(d), &tuning{Name: path.Base(d.Name), Package: d.pkg.Name}
	s, started := d.start()
	t.InJob = started
	rewrite := func(c inspector.Cursor, text string) {
		d.replace(c.Node().Pos(), c.Node().End(), "%s", text)
		t.InJob = t.InJob && s.precedes(c)
	}
	for c := range d.root.Preorder((*ast.Ident)(nil)) {
		if id := c.Node().(*ast.Ident); k.free[k.Uses[id]] != nil && !k.inDefinition(id) {
			rewrite(c, t.variable(d, k, id, types.Default(k.TypeOf(k.whole(c).Node().(ast.Expr)))))
		}
	}
	for _, c := range k.sizes(d.root) {
		value := k.Types[c.Node().(ast.Expr)].Value.ExactString()
		rewrite(c, t.field(setting{"Size" + value, "int", value}))
	}
	if len(t.Settings) == 0 {
		return false
	}

	t.Format = []string{"json", "txt", "env"}[d.random.IntN(3)]
	t.InJob = t.InJob && d.random.IntN(4) > 0
	t.Broadcast = t.InJob && t.Format != "env" && d.random.IntN(2) == 0
	t.Defaults = !t.InJob || d.random.IntN(2) == 0 // Run initializes all programs for each one that it runs
	if t.InJob {
		d.callFirst(s, "loadTuning")
	}
	d.added["tuning.go"] = t.render("go")
	if t.Format != "env" {
		d.added[t.Name+"."+t.Format] = t.render(t.Format)
	}
	return true
}

func (t *tuning) render(template string) []byte {
	var text bytes.Buffer
	if err := settingsTemplates.ExecuteTemplate(&text, template, t); err != nil {
		panic(err)
	}
	return text.Bytes()
}

// precedes reports whether the job is sure to have started when the code at c runs.
func (s start) precedes(c inspector.Cursor) bool {
	holder := declaration(s.call)
	if f := declaration(c); f == nil || f.Name.Name == "init" {
		return false
	}
	if s.job != nil && within(s.job, c.Node().Pos()) {
		return true
	}
	// Any function may be called by what comes before the start, so only a start that comes first will do.
	first := slices.IndexFunc(holder.Body.List, func(statement ast.Stmt) bool {
		call, ok := statement.(*ast.ExprStmt)
		return !ok || types.ExprString(call.X) != "flag.Parse()"
	})
	return within(holder.Body.List[first], s.call.Node().Pos())
}

func (k constants) inDefinition(id *ast.Ident) bool {
	for _, definition := range k.free {
		if within(definition, id.Pos()) {
			return true
		}
	}
	return false
}

// variable returns constant arithmetic in terms of settings, to be done in type want.
func (t *tuning) variable(d *draft, k constants, e ast.Expr, want types.Type) string {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return "(" + t.variable(d, k, e.X, want) + ")"
	case *ast.UnaryExpr:
		return e.Op.String() + t.variable(d, k, e.X, want)
	case *ast.BinaryExpr:
		return t.variable(d, k, e.X, want) + " " + e.Op.String() + " " + t.variable(d, k, e.Y, want)
	case *ast.Ident:
		definition := k.free[k.Uses[e]]
		if definition == nil {
			break
		}
		if k.derived(definition) {
			return "(" + t.variable(d, k, definition, want) + ")"
		}
		value := k.Types[definition].Value
		s := setting{strings.ToUpper(e.Name[:1]) + e.Name[1:], "int", value.ExactString()}
		if isFloat(k.Uses[e].Type()) {
			f, _ := constant.Float64Val(value)
			s.Type, s.Value = "float64", fmt.Sprint(f)
		}
		if name := types.TypeString(want, types.RelativeTo(d.pkg.Types)); name != s.Type {
			return name + "(" + t.field(s) + ")"
		}
		return t.field(s)
	}
	return d.text(e)
}

// field adds a setting, under another name if a different one has its own, and returns how to refer to it.
func (t *tuning) field(s setting) string {
	for slices.ContainsFunc(t.Settings, func(old setting) bool { return old.Name == s.Name && old != s }) {
		s.Name += "2"
	}
	if !slices.Contains(t.Settings, s) {
		t.Settings = append(t.Settings, s)
	}
	return "tuning." + s.Name
}
