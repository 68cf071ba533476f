package accuracy

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

var (
	scale = flag.Int("scale", 300, "how often the stress programs repeat their pattern")
	only  = flag.String("only", "", "run only the stress programs with this in their names")
)

// TestSourceAsSaved checks that line ends, a byte order mark and unusual paths change no finding.
func TestSourceAsSaved(t *testing.T) {
	clean := Generate(0, 32)
	vetAll(t, clean)

	dir := filepath.Join(t.TempDir(), "Übung 1")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", dir)
	saved := Generate(0, 32)
	for _, p := range saved {
		files := randprog.Files{}
		for name, source := range p.files {
			source = bytes.ReplaceAll(source, []byte("Phase"), []byte("Étape"))
			source = bytes.ReplaceAll(source, []byte("\n"), []byte("\r\n"))
			files[path.Join(path.Dir(name), "löser "+path.Base(name))] = append([]byte("\ufeff"), source...)
		}
		p.files = files
	}
	vetAll(t, saved)

	restore := strings.NewReplacer("löser ", "", "Étape", "Phase")
	for i, p := range saved {
		if got, want := restore.Replace(fmt.Sprint(p.Findings)), fmt.Sprint(clean[i].Findings); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", p.Name, got, want)
		}
	}
	if !slices.ContainsFunc(clean, (*Program).Found) {
		t.Error("no findings to compare")
	}
}

// repeat joins n copies of pattern, in which @ stands for the copy's number and ^ for the next.
func repeat(n int, pattern string) string {
	var b strings.Builder
	for i := range n {
		strings.NewReplacer("@", fmt.Sprint(i), "^", fmt.Sprint(i+1)).WriteString(&b, pattern+"\n")
	}
	return b.String()
}

// stressPrograms returns declarations, with a function work, that would make a naive analysis run away.
func stressPrograms(n int) map[string]string {
	const work = "func work(c *mpi.Comm) {\n"
	last := func(body string) string { return fmt.Sprintf("func f%d(c *mpi.Comm) { %s }\n", n, body) }
	return map[string]string{
		"deep_chain":     work + "f0(c) }\n" + repeat(n, "func f@(c *mpi.Comm) { c.Barrier(); f^(c) }") + last(""),
		"doubling_calls": work + "f0(c) }\n" + repeat(n, "func f@(c *mpi.Comm) { f^(c); f^(c) }") + last("c.Barrier()"),
		"call_cycle": work + "f0(c) }\n" + last("f0(c)") +
			repeat(n, "func f@(c *mpi.Comm) { if len(os.Args) > @ { c.Barrier(); f^(c); f0(c) } }"),
		"endless_recursion": work + "c.Barrier(); work(c) }",
		"endless_loop":      work + "for i := 0; ; i++ { c.Sendrecv(i, c.Rank(), 0, new(int), c.Rank(), 0) } }",
		"many_flags":        work + repeat(n, `if *flag.Bool("f@", false, "") { c.BarrierTag("@") }`) + "}",
		"many_local_branches": work + "x := c.Rank()\n" + repeat(10*n, "if rand.IntN(2) == x { x += @ }") +
			"c.Allreduce(&x, &x, mpi.Sum) }",
		"many_requests": work + "var reqs []*mpi.Request\n" +
			repeat(3*n, "b@ := make([]int, 2); b@[0] = @; reqs = append(reqs, c.Irecv(b@, mpi.ProcNull, @))") +
			"mpi.WaitAll(reqs...) }",
		"optional_requests": work + repeat(n, "var r@ *mpi.Request; if rand.IntN(2) == 0 { r@ = c.Isend(1, mpi.ProcNull, 0) }") +
			repeat(n, "r@.Wait()") + "}",
		"nested_loops":    work + repeat(n/5, "for range len(os.Args) {") + "c.Barrier()\n" + repeat(n/5, "}") + "}",
		"nested_closures": work + repeat(n/5, "defer func() {") + "c.Barrier()\n" + repeat(n/5, "}()") + "}",
		"huge_switch":     work + "switch c.Rank() {\n" + repeat(3*n, "case @: c.Barrier()") + "default: c.Barrier() } }",
		"tangled_gotos": work + "i := len(os.Args)\n" + repeat(n, "L@: c.Barrier(); if i++; i%7 == 0 { goto L^ } else if i%5 == 0 { goto L0 }") +
			fmt.Sprintf("L%d: }", n),
		"huge_buffers": work + "var a [1 << 27]float64; c.Bcast(&a, 0); b := a; c.Bcast(&b, 0); c.Bcast(make([]byte, 1<<40), 0) }",
		"doubling_data": work + `s, v := "x", []int{1}` + "\nfor range 100 { s += s; v = append(v, v...) }\n" +
			"c.BarrierTag(s); c.Bcast(v, 0) }",
		"doubling_types": work + "c.Bcast(new(t0), 0) }\n" + repeat(16, "type t@ struct{ a, b t^ }") + "type t16 byte",
		"cyclic_data": "type node[T any] struct { next *node[T]; all []node[T]; c *mpi.Comm }\n" +
			"func (n *node[T]) visit(k int) { if k > 0 { n.c.Barrier(); n.next.visit(k - 1) } }\n" +
			work + "n := &node[node[int]]{c: c}; n.next = n; n.all = append(n.all, *n); n.visit(len(os.Args)) }",
		"shared_operands": "type product struct{ a, b any }\n" + work + "var x any = 2.0\nfor range 60 { x = product{x, x} }\n" +
			"if len(os.Args) > 1 { x = 1.0 }\nprintln(x); c.Barrier() }",
		"list_in_itself": "type list []list\n" + work + "a, b := make(list, 1), make(list, 1); a[0], b[0] = a, b\n" +
			"if len(os.Args) > 1 { a = b }\nprintln(len(a)); c.Barrier() }",
		"goroutine_storm": work + "for { go func() { for { go c.Rank() } }() } }",
		"run_time_panics": work + "var m map[int]int; var p *[2]int; z := c.Size() - c.Size()\n" +
			"switch len(os.Args) { case 1: m[0] = 1; case 2: p[0]++; case 3: _ = 1 / z; case 4: _ = 1 << (z - 1)\n" +
			"case 5: _ = make([]int, z-1); case 6: _ = []int{}[z:1]; case 7: _ = any(z).(string) }\nc.Barrier() }",
	}
}

// TestStress checks that the checks come to an end on extreme code, stay silent on it, and
// still find a plain fault in the same package.
func TestStress(t *testing.T) {
	const frame = `package main

import (
	"flag"
	"math/rand/v2"
	"os"

	"github.com/mpivet/mpivet/runtime/mpi"
)

var _, _, _ = flag.Parse, rand.Int, os.Args

func main() { mpi.Main(func(c *mpi.Comm) error { work(c); return nil }) }

func Faulty(c *mpi.Comm) { if c.Rank() == 0 { c.Barrier() } } // BUG: collective

`
	var programs []*Program
	for name, code := range stressPrograms(*scale) {
		programs = append(programs, newProgram("bad/"+name, randprog.Files{"main.go": []byte(frame + code)}))
	}
	programs = slices.DeleteFunc(programs, func(p *Program) bool { return !strings.Contains(p.Name, *only) })
	vetAll(t, programs)
	for _, p := range programs {
		if !p.Found() {
			t.Errorf("%s: the plain fault was missed", p.Name)
		}
	}
	wantNothingUnfounded(t, programs)
}
