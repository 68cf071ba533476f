package command

import (
	"strings"
	"testing"
)

func TestSharesCache(t *testing.T) {
	for _, test := range []struct {
		line, goFlags string
		want          bool
	}{
		{"go vet -vettool=/bin/mpivet ./...", "-buildvcs=false", true},
		{"go -C app vet -vettool /bin/mpivet -tags slow -json . ../lib", "", true},
		{"go fix -fixtool=/bin/mpivet", "", true},
		{"go vet -unit.standalone -trimpath=false all", "-trimpath", true},
		{"go vet ./...", "-mod=mod '--trimpath=true'", false},
		{"go vet -trimpath ./...", "", false},
		{"go fix -diff ./r", "", false},
		{"go vet example.com/lib", "", false},
		{"go vet ./vendor/lib", "", false},
		{"", "", false},
	} {
		if got := sharesCache("/app", strings.Fields(test.line), test.goFlags); got != test.want {
			t.Errorf("GOFLAGS=%q %s: got %t", test.goFlags, test.line, got)
		}
	}
}
