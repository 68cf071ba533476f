// Package randprog generates random MPI programs that are correct by construction or have one fault.
//
// A program is a sequence of motifs: short, self-contained patterns of communication, each with a
// correct form and some faulty ones that differ from it in one place. A motif picks its calls, types
// and the sources of its conditions at random, and sits in random contexts: loops, guards and derived
// communicators. Motifs are trees of statements with named variables, and say nothing about style.
// The renderer decides where the variables live (locals, fields or package-level variables) and moves
// statements into closures, callbacks, functions, generic functions, methods, interfaces and sub-packages.
//
// The output has the format of testdata/corpus.
package randprog

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// A Fault is a kind of mistake.
type Fault struct {
	Check string // the check that should report it
	Name  string

	motif func(*builder) // nil for faults in main
	trait trait
}

// A trait is something that is special about a fault.
type trait int

const (
	plain  trait = iota
	unseen       // a run may succeed in spite of it
	wide         // it needs more than two ranks in its communicator
)

// Faults returns the kinds of mistake that Program can inject.
func Faults() []Fault { return faults }

// Files maps slash-separated paths to Go source.
type Files map[string][]byte

// Write creates the files under dir.
func (files Files) Write(dir string) error {
	for name, source := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, source, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Program returns the program of a seed, whose main package has the given import path.
// It is correct on any number of ranks if fault is nil.
func Program(seed uint64, importPath string, fault *Fault) Files {
	g := newGenerator(seed, fault)
	root := g.function(func(b *builder) {
		phases := 2 + g.IntN(3)
		faulty := g.IntN(phases)
		for i := range phases {
			if i == faulty && fault != nil && fault.motif != nil {
				b.phase(fault.motif, fault, g.IntN(3))
			} else {
				b.phase(g.anyMotif(), nil, g.IntN(3))
			}
		}
	})
	return g.render(root, importPath, 1+g.IntN(3))
}

// linesPerPackage is about what a package of phasesPerPackage motifs comes to.
const (
	linesPerPackage  = 1000
	phasesPerPackage = 14
)

// Large returns a correct program of about the given number of lines, in which one chain
// of calls runs through all packages.
func Large(seed uint64, importPath string, lines int) Files {
	g := newGenerator(seed, nil)
	packages := max(1, lines/linesPerPackage)
	var next *function
	for level := packages - 1; level >= 0; level-- {
		callee := next
		next = g.function(func(b *builder) {
			for range phasesPerPackage {
				b.phase(g.anyMotif(), nil, g.IntN(3))
			}
			if callee != nil {
				b.call(callee, "$c")
			}
		})
		next.level = level
	}
	return g.render(next, importPath, packages)
}

// A generator holds the state of one program.
type generator struct {
	*rand.Rand
	fault  *Fault
	unseen bool // the fault may not show in a run
	serial int
}

func newGenerator(seed uint64, fault *Fault) *generator {
	const stream = 0x6d7069766574
	return &generator{
		Rand:   rand.New(rand.NewPCG(seed, stream)),
		fault:  fault,
		unseen: fault != nil && fault.trait == unseen,
	}
}

// next returns a number that the program has not used yet.
func (g *generator) next() int {
	g.serial++
	return g.serial
}

func (g *generator) unique(name string) string { return fmt.Sprint(name, g.next()) }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// oneOf runs one of the options.
func (g *generator) oneOf(options ...func()) { options[g.IntN(len(options))]() }

func (g *generator) anyMotif() func(*builder) { return motifs[g.IntN(len(motifs))] }
