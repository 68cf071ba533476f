// Accuracy prints the tables of docs/accuracy.md: recall and false alarms for each check.
//
// Usage:
//
//	go run ./internal/cmd/accuracy [flags] [generated | examples | solvers | CORPUS]...
//
// The default is generated. Examples and solvers are the programs in examples/ and the large correct ones
// in testdata/corpus, with faults injected. A corpus is a folder such as testdata/corpus.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"

	"github.com/mpivet/mpivet/internal/accuracy"
)

var (
	seed    = flag.Uint64("seed", 1_000_000, "the first seed of the generated programs")
	count   = flag.Int("n", 1280, "how many programs to generate")
	only    = flag.String("only", "", "keep the programs whose names match this `regexp`")
	run     = flag.Bool("run", true, "have the runtime judge the labels and the witnesses")
	save    = flag.String("save", "", "write the programs to this `folder`")
	verbose = flag.Bool("v", false, "list every miss and false alarm")
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("accuracy: ")
	flag.Parse()
	sources := flag.Args()
	if len(sources) == 0 {
		sources = []string{"generated"}
	}
	for _, source := range sources {
		if err := measure(source); err != nil {
			log.Fatal(err)
		}
	}
}

func load(source string) ([]*accuracy.Program, error) {
	switch source {
	case "generated":
		return accuracy.Generate(*seed, *count), nil
	case "examples":
		return accuracy.Inject("examples/*")
	case "solvers":
		return accuracy.Inject("testdata/corpus/good/app_*")
	}
	return accuracy.Load(source)
}

func measure(source string) error {
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	programs, err := load(source)
	if err != nil {
		return err
	}
	programs = slices.DeleteFunc(programs, func(p *accuracy.Program) bool { return !wanted.MatchString(p.Name) })
	if len(programs) == 0 {
		return fmt.Errorf("%s: no program to measure", source)
	}
	if *save != "" {
		if err := accuracy.Save(*save, programs); err != nil {
			return err
		}
	}
	if err := accuracy.Vet(programs); err != nil {
		return err
	}
	if *run {
		sizes := []int{1, 2, 3, 4, 8}
		if source == "generated" {
			sizes = []int{2, 3, 4} // there are so many
		}
		if err := accuracy.Run(programs, sizes...); err != nil {
			return err
		}
	}
	objected := slices.ContainsFunc(programs, func(p *accuracy.Program) bool { return p.Objections != nil })
	if *verbose || objected {
		accuracy.Details(os.Stdout, programs)
	}
	fmt.Printf("\n%s:\n\n", source)
	accuracy.Report(os.Stdout, programs)
	if objected {
		return fmt.Errorf("%s: the runs contradict a label or a witness", source)
	}
	return nil
}
