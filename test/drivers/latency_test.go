//go:build integration

package drivers

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mpivet/mpivet/internal/testenv"
)

// BenchmarkEditToDiagnostics prints the table in docs/performance.md. Both servers take the same
// edits in turn. Each edit makes a new mistake for vet's printf check, whose diagnostic
// is published together with mpivet's, once all analyzers have finished.
func BenchmarkEditToDiagnostics(b *testing.B) {
	dir := testenv.Module(b, "solver", "")
	writeSolver(b, dir)
	table := "| `diagnosticsDelay` | gopls | mpivet-gopls | ratio |\n| --- | --- | --- | --- |\n"
	serial := 0
	for _, row := range []struct {
		delay string
		edits int
	}{{"1s", 7}, {"0s", 11}} {
		var editors []*editor
		for _, program := range []string{stockGopls(b), mpivetGopls(b)} {
			e := startEditor(b, program, dir, object{"diagnosticsDelay": row.delay})
			e.open("main.go")
			if all := e.pull("main.go"); len(all) > 0 {
				b.Fatalf("the solver should be correct: %+v", all)
			}
			editors = append(editors, e)
		}
		var times [2][]time.Duration
		for range row.edits {
			serial++
			for i, e := range editors {
				times[i] = append(times[i], timeEdit(e, serial))
			}
		}
		slices.Sort(times[0])
		slices.Sort(times[1])
		stock, ours := times[0][row.edits/2], times[1][row.edits/2]
		table += fmt.Sprintf("| %s | %d ms | %d ms | %.2f |\n", row.delay, stock.Milliseconds(), ours.Milliseconds(), float64(ours)/float64(stock))
	}
	fmt.Print(table)
}

func timeEdit(e *editor, serial int) time.Duration {
	argument := fmt.Sprintf(`"edit %d"`, serial)
	start := time.Now()
	e.replace("main.go", "// edit here", fmt.Sprintf("// edit here\n\tfmt.Printf(\"%%d\", %s)", argument))
	e.await("main.go", func(d diagnostic) bool { return strings.Contains(d.Message, argument) })
	return time.Since(start)
}

// writeSolver writes a package of 5,000 lines, all of them stages that communicate.
func writeSolver(b *testing.B, dir string) {
	const lines, stagesInFile = 5000, 10
	var calls strings.Builder
	for n, written := 0, 0; written < lines; {
		file := "package main\n\nimport (\n\t\"math\"\n\n\t\"github.com/mpivet/mpivet/runtime/mpi\"\n)\n"
		for range stagesInFile {
			n++
			file += fmt.Sprintf(stageSource, n)
			fmt.Fprintf(&calls, "\tif err := new(stage%d).run(world); err != nil {\n\t\treturn err\n\t}\n", n)
		}
		writeFile(b, filepath.Join(dir, fmt.Sprintf("stage%d.go", n)), file)
		written += strings.Count(file, "\n") + 3*stagesInFile
	}
	writeFile(b, filepath.Join(dir, "main.go"), fmt.Sprintf(mainSource, calls.String()))
}

const mainSource = `package main

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"
)

func main() { mpi.Main(run) }

func run(world *mpi.Comm) error {
	// edit here
%s	fmt.Println("done")
	return nil
}
`

const stageSource = `
type stage%[1]d struct {
	cells    []float64
	requests []*mpi.Request
}

func (s *stage%[1]d) post(c *mpi.Comm) {
	left, right := (c.Rank()+c.Size()-1)%%c.Size(), (c.Rank()+1)%%c.Size()
	n := len(s.cells)
	s.requests = append(s.requests[:0],
		c.Irecv(s.cells[:1], left, %[1]d),
		c.Isend(s.cells[n-2:n-1], right, %[1]d),
	)
}

func (s *stage%[1]d) relax() (change float64) {
	for i := 1; i < len(s.cells)-1; i++ {
		next := (s.cells[i-1] + s.cells[i+1]) / 2
		change = max(change, math.Abs(next-s.cells[i]))
		s.cells[i] = next
	}
	return change
}

func (s *stage%[1]d) run(c *mpi.Comm) error {
	s.cells = make([]float64, 64)
	s.cells[1] = float64(c.Rank())
	for range 100 {
		s.post(c)
		if err := mpi.WaitAll(s.requests...); err != nil {
			return err
		}
		change, err := mpi.AllreduceValue(c, s.relax(), mpi.Max)
		if err != nil {
			return err
		}
		if change < 1e-6 {
			break
		}
	}
	if c.Rank() == 0 {
		println("stage", %[1]d, "is done")
	}
	return c.Barrier()
}
`
