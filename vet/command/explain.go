package command

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/vet/internal/report"
)

func explain(w io.Writer, checks []*analysis.Analyzer, args []string) error {
	if len(args) == 0 {
		return listChecks(w, checks)
	}
	if len(args) > 1 {
		return errors.New("usage: mpivet explain [check]")
	}
	var names []string
	for _, a := range checks {
		if a.Name == args[0] {
			_, err := fmt.Fprintf(w, "%s: %s\n%s\n", a.Name, report.Explanation(a), a.URL)
			return err
		}
		names = append(names, a.Name)
	}
	return fmt.Errorf("no check is called %q; the checks are %s", args[0], strings.Join(names, ", "))
}

func listChecks(w io.Writer, checks []*analysis.Analyzer) error {
	for _, a := range checks {
		if _, err := fmt.Fprintf(w, "  %-12s%s\n", a.Name, report.Summary(a)); err != nil {
			return err
		}
	}
	return nil
}
