//go:build cgo

package analyzers_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestHandles(t *testing.T) {
	analysistest.Run(t, testenv.Root(), all, "./analyzers/testdata/handles")
}
