// Accuracy measures the recall and the false alarms of the checks, as docs/accuracy.md describes.
//
// Usage:
//
//	go run ./internal/cmd/accuracy [flags] [SOURCE]...
//
// The sources are:
//
//	generated                  random programs; the default
//	examples, solvers          the programs in examples/ and the large correct ones in testdata/corpus, with faults injected
//	behind, library, settings  the programs of testdata/corpus, or of -from, transformed
//	apps                       the applications in testdata/apps, or in -from, and their mistakes
//	chain                      chains of packages with a fault in each
//	pairs                      each pair of accesses to a window under each kind of ordering
//	FOLDER                     a corpus, such as testdata/corpus
//
// Applications and chains are vetted and never run.
package main

import (
	"cmp"
	"errors"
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
	depth   = flag.Int("depth", 200, "how many packages a chain has")
	from    = flag.String("from", "", "the `folder` of the corpus to transform, or of the applications")
	noTests = flag.Bool("no-tests", false, "leave out the applications' tests")
	run     = flag.Bool("run", true, "have the runtime judge the labels and the witnesses")
	save    = flag.String("save", "", "write the programs to this `folder`")
	verbose = flag.Bool("v", false, "list every miss and false alarm")
	only    regexp.Regexp
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("accuracy: ")
	flag.TextVar(&only, "only", regexp.MustCompile(""), "keep the programs whose names match this `regexp`")
	flag.Parse()
	sources := flag.Args()
	if len(sources) == 0 {
		sources = []string{"generated"}
	}
	for _, source := range sources {
		measure := measurePrograms
		if source == "apps" {
			measure = measureApps
		}
		if err := measure(source); err != nil {
			log.Fatalf("%s: %v", source, err)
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
	case "pairs":
		return accuracy.Pairs(), nil
	case "chain":
		return accuracy.Chains(*depth), nil
	}
	if accuracy.Transformations[source] != nil {
		source = cmp.Or(*from, "testdata/corpus")
	}
	return accuracy.Load(source)
}

// keep saves the programs if that is wanted.
func keep(programs []*accuracy.Program) error {
	if len(programs) == 0 {
		return errors.New("no program to measure")
	}
	if *save == "" {
		return nil
	}
	return accuracy.Save(*save, programs)
}

func measurePrograms(source string) error {
	programs, err := load(source)
	if err != nil {
		return err
	}
	programs = slices.DeleteFunc(programs, func(p *accuracy.Program) bool { return !only.MatchString(p.Name) })
	transform := accuracy.Transformations[source]
	if transform != nil {
		if programs, err = accuracy.Transform(programs, transform); err != nil {
			return err
		}
	}
	if err := keep(programs); err != nil {
		return err
	}
	if err := accuracy.Vet(programs); err != nil {
		return err
	}
	if *run && source != "chain" {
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
	if source == "chain" {
		accuracy.ReportChains(os.Stdout, programs)
	} else {
		accuracy.Report(os.Stdout, programs)
	}
	if transform != nil {
		fmt.Printf("\n%s\n", accuracy.Survived(programs))
	}
	if objected {
		return errors.New("the runs contradict a label or a witness")
	}
	return nil
}

func measureApps(source string) error {
	apps, err := accuracy.LoadApps(cmp.Or(*from, "testdata/apps"), !*noTests)
	if err != nil {
		return err
	}
	var programs []*accuracy.Program
	apps = slices.DeleteFunc(apps, func(app *accuracy.App) bool {
		app.Mistakes = slices.DeleteFunc(app.Mistakes, func(m *accuracy.Mistake) bool { return !only.MatchString(m.Name) })
		return len(app.Mistakes) == 0 && !only.MatchString(app.Name)
	})
	for _, app := range apps {
		programs = append(programs, app.Programs()...)
	}
	if err := keep(programs); err != nil {
		return err
	}
	if err := accuracy.VetApps(apps); err != nil {
		return err
	}
	if *verbose {
		accuracy.AppDetails(os.Stdout, apps)
	}
	fmt.Printf("\n%s:\n\n", source)
	accuracy.ReportApps(os.Stdout, apps)
	return nil
}
