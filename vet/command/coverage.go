package command

import (
	"os"
	"path/filepath"

	"github.com/mpivet/mpivet/vet/internal/finding"
	"github.com/mpivet/mpivet/vet/internal/report"
)

// printCoverage lists the unchecked calls of the named packages.
func (l *linter) printCoverage() error {
	builds, complete, err := l.vet()
	if err != nil {
		return err
	}
	paths, dirs := map[string]bool{}, map[string]bool{}
	for _, p := range l.named {
		paths[p.ImportPath], dirs[p.Dir] = true, true
	}
	var calls []finding.Finding
	for build, findings := range builds {
		for _, f := range findings {
			// An importer may vouch for a call, so its file tells whose it is,
			// unless a //line comment has moved it out of its folder.
			named := dirs[filepath.Dir(f.Start.File)] || paths[build.Package] && f.Category == report.Unchecked
			if (named || l.deps) && l.wantsFile(f.Start.File) {
				calls = append(calls, f)
			}
		}
	}
	if err := report.Coverage(os.Stdout, l.dir, calls); err != nil || complete {
		return err
	}
	return errPrinted
}
