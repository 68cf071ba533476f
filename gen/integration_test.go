//go:build integration

package gen_test

import (
	"testing"

	"github.com/mpivet/mpivet/gen"
	"github.com/mpivet/mpivet/internal/testenv"
)

func TestGonum(t *testing.T) {
	dir := testenv.Module(t, "example.com/m", "testdata/gonum")
	testenv.Go(t, dir, "get", "gonum.org/v1/gonum/mat@v0.18.0")
	t.Chdir(dir)
	if code := gen.Main(nil, t.Output(), t.Output()); code != 0 {
		t.Fatalf("mpigen's exit code is %d", code)
	}
	testenv.Go(t, dir, "test", "-vet=off")
}
