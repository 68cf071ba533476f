package analyzers_test

import (
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestFiles(t *testing.T) {
	analysistest.Run(t, testenv.Root(), all, "./analyzers/testdata/files/lib", "./analyzers/testdata/files/program")
}
