package accuracy

import (
	"embed"
	"go/ast"
	"path"
	"strings"
)

//go:embed testdata/preambles
var preambles embed.FS

var (
	decks  = [][]string{{"deck_json.go", "deck.json"}, {"deck_text.go", "deck.txt"}, {"deck_env.go"}}
	phases = []string{"partition", "diffusion", "tables", "farm", "polling", "threads"}
)

// behind puts the job behind a larger program, which reads a deck and goes through two phases.
func behind(d *draft) bool {
	s, ok := d.start()
	if !ok {
		return false
	}
	order := d.random.Perm(len(phases))
	first, second := phases[order[0]], phases[order[1]]
	folder, name, prepare := ".", d.pkg.Name, "Prepare"
	if d.random.IntN(2) == 0 {
		folder, name, prepare = "startup", "startup", "startup.Prepare"
		for file := range s.call.Enclosing((*ast.File)(nil)) {
			d.insert(file.Node().(*ast.File).Name.End(), "\n\nimport %q", d.pkg.PkgPath+"/startup")
		}
	}
	d.callFirst(s, prepare)

	adapt := strings.NewReplacer("package startup", "package "+name, "firstPhase(", first+"Phase(", "secondPhase(", second+"Phase(")
	for _, file := range append([]string{"startup.go", "phase_" + first + ".go", "phase_" + second + ".go"}, decks[d.random.IntN(len(decks))]...) {
		text, err := preambles.ReadFile("testdata/preambles/" + file)
		if err != nil {
			panic(err)
		}
		if path.Ext(file) == ".go" {
			file = path.Join(folder, file)
		}
		d.added[file] = []byte(adapt.Replace(string(text)))
	}
	return true
}
