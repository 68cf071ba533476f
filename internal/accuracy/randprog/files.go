package randprog

import (
	"fmt"
	"go/format"
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	supportRef = regexp.MustCompile(`#\w+`)
	packageRef = regexp.MustCompile(`\b([a-z]\w*)\.[A-Z]`)
)

// support has the declarations that any package of a program may use. They go into the deepest one.
var support = map[string]string{
	"Config": `// Config mixes settings that all ranks share with ones that they don't.
type Config struct {
Steps int
Leader bool
Extra bool
Share int
}`,
	"NewConfig": `func NewConfig(world *mpi.Comm, steps int, extra bool) Config {
return Config{Steps: steps, Leader: world.Rank() == 0, Extra: extra, Share: 1 + world.Rank()}
}`,
	"Number": "type Number interface {\n~float64 | ~float32 | ~int | ~int32 | ~int64 | ~uint8\n}",
	"Traced": `func Traced(f func() error) error {
if err := f(); err != nil {
return fmt.Errorf("traced: %w", err)
}
return nil
}`,
	"Upto": `func Upto(n int) iter.Seq[int] {
return func(yield func(int) bool) {
for i := range n {
if !yield(i) {
return
}
}
}
}`,
	"Group": `type Group struct {
wg sync.WaitGroup
once sync.Once
err error
}

func (g *Group) Go(f func() error) {
g.wg.Add(1)
go func() {
defer g.wg.Done()
if err := f(); err != nil {
g.once.Do(func() { g.err = err })
}
}()
}

func (g *Group) Wait() error {
g.wg.Wait()
return g.err
}`,
	"Flat":  "type Flat struct {\nID int32\nPosition [3]float64\n}",
	"Loose": "type Loose struct {\nID int32\nPosition []float64\n}",
}

var importPaths = map[string]string{
	"errors": "errors", "flag": "flag", "fmt": "fmt", "iter": "iter", "log": "log", "maps": "maps", "os": "os",
	"rand": "math/rand/v2", "slices": "slices", "sync": "sync", "time": "time",
	"mpi": "github.com/mpivet/mpivet/runtime/mpi",
}

// render returns the files of the program that runs root, spread over at most the given number of packages.
func (g *generator) render(root *function, importPath string, packages int) Files {
	r := &renderer{generator: g, outlining: 0.6 * g.Float64(), supported: map[string]bool{}}
	if packages > 3 {
		r.outlining = 0.3
	}
	for range packages {
		r.packages = append(r.packages, new(strings.Builder))
	}
	r.main(root)
	for _, name := range slices.Sorted(maps.Keys(r.supported)) {
		r.declare(packages-1, "%s", support[name])
	}

	files := Files{"main.go": goFile(g.header()+"package main", r.packages[0].String(), importPath)}
	for level := 1; level < packages; level++ {
		if name, body := packageName(level), r.packages[level].String(); body != "" {
			files[name+"/"+name+".go"] = goFile("package "+name, body, importPath)
		}
	}
	return files
}

func (g *generator) header() string {
	text := "// A correct program."
	if g.fault != nil {
		text = "// A program with the fault " + g.fault.Name + "."
	}
	text += "\n//\n//corpus:run -extra\n"
	if g.unseen {
		text += "//corpus:unseen\n"
	}
	return text
}

// main declares the flags and the main function, in one of the ways to start and end a job.
func (r *renderer) main(root *function) {
	const (
		fatal    = "err != nil {\nlog.Fatal(err)\n}\n"
		start    = "env, err := mpi.Init()\nif " + fatal + "world := env.World()\n"
		work     = "if err := run(world); " + fatal
		finalize = "if err := env.Finalize(); " + fatal
		barrier  = "if err := world.Barrier(); " + fatal
	)
	body := r.pick(
		"mpi.Main(run)\n",
		"mpi.Main(func(world *mpi.Comm) error { return run(world) })\n",
		start+work+barrier+finalize,
		start+"defer func() {\n"+finalize+"}()\n"+work,
	)
	faulty := r.fault != nil && r.fault.motif == nil
	switch {
	case faulty && r.fault.Name == "missing-finalize":
		body = start + work + r.pick("", "if world.Rank() == 0 {\nreturn\n}\n"+finalize, "if *extra {\nreturn\n}\n"+finalize)
	case faulty:
		body = start + r.pick(work+finalize+barrier, "defer func() {\n"+barrier+"}()\ndefer env.Finalize()\n"+work)
	}
	r.declare(0, `var steps = flag.Int("steps", 2, "number of steps")`)
	r.declare(0, `var extra = flag.Bool("extra", false, "run the optional phases")`)
	r.declare(0, "func main() {\nflag.Parse()\n%s", r.mark(body+"}", faulty))
	call := "return " + r.function(root, 0) + r.expand(scope{}, "(world, #NewConfig(world, *steps, *extra))")
	r.declare(0, "func run(world *mpi.Comm) error {\n%s\n}", r.mark(call, slices.ContainsFunc(root.body, (*node).leadsToFault)))
}

// goFile adds the imports that body needs and formats the result.
func goFile(header, body, importPath string) []byte {
	imports := map[string]bool{}
	for _, match := range packageRef.FindAllStringSubmatch(body, -1) {
		if path, ok := importPaths[match[1]]; ok {
			imports[path] = true
		} else if strings.HasPrefix(match[1], "layer") {
			imports[importPath+"/"+match[1]] = true
		}
	}
	var text strings.Builder
	text.WriteString(header + "\n\nimport (\n")
	for _, path := range slices.Sorted(maps.Keys(imports)) {
		fmt.Fprintf(&text, "%q\n", path)
	}
	text.WriteString(")\n\n" + body)
	source, err := format.Source([]byte(text.String()))
	if err != nil {
		panic(fmt.Sprintf("randprog wrote invalid Go: %v\n%s", err, &text))
	}
	return source
}
