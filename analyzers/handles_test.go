//go:build cgo

package analyzers_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/internal/testenv"
	_ "github.com/mpivet/mpivet/runtime/native" // analysistest works offline, so go test must fetch what the fixture imports
)

func TestHandles(t *testing.T) {
	analysistest.Run(t, testenv.Root(), all, "./analyzers/testdata/handles")
}
