//go:build integration && linux

package clustertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/report"
)

func TestProfileAndTraceAcrossHosts(t *testing.T) {
	each(t, []launcher{hydraAcross, openMPIAcross.over("native")}, func(t *testing.T, s *site, l launcher) {
		path := filepath.Join(t.TempDir(), "halo.json")
		p := s.launch(l, append([]string{"MPIVET_PROFILE=1", "MPIVET_TRACE=" + path, l.program("halo")}, haloArgs...)...)
		if p.wait() != 0 || !strings.Contains(p.String(), "mpi: profile: 4 ranks ran for") || strings.Contains(p.String(), "warning") {
			t.Fatalf("exit code %d:\n%s", p.wait(), p)
		}
		trace, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer trace.Close()
		// A warning would say that some rank's events are missing.
		if warnings, err := report.Write(new(strings.Builder), "", trace); err != nil || warnings != nil {
			t.Error(err, warnings)
		}
	})
}
