// Package analyzers holds mpivet's checks, one to a sub-package. Package vet lists them.
package analyzers

import "github.com/mpivet/mpivet/analyzers/internal/engine"

// ReportInDependencies makes the checks put a finding at the line that must change even if that is in
// another package of the module than the one whose analysis shows it. By default such a finding goes on
// the call that leads there, since editors and most drivers drop any other. A driver calls it before it starts.
func ReportInDependencies() { engine.InDependencies = true }
