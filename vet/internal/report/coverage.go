package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/mpivet/mpivet/vet/internal/finding"
)

// Unchecked is the category of the coverage analyzer's word on a call that it could not check.
const Unchecked = "unchecked"

// Coverage prints each call that no build of any package has checked, and the totals.
// A call may be given many times.
func Coverage(w io.Writer, dir string, calls []finding.Finding) error {
	calls = finding.Sorted(calls)
	checked := map[finding.Position]bool{}
	for _, call := range calls {
		checked[call.Start] = checked[call.Start] || call.Category != Unchecked
	}
	var out strings.Builder
	count := len(checked)
	for i, call := range calls {
		if !checked[call.Start] && (i == 0 || calls[i-1].Start != call.Start) {
			fmt.Fprintf(&out, "%s: %s\n", shortPosition(dir, call.Start), call.Message)
			count--
		}
	}
	_, err := fmt.Fprintf(w, "%schecked %d of %d MPI calls\n", &out, count, len(checked))
	return err
}
