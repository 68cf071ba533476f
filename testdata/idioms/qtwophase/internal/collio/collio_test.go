package collio

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpitest"
)

func TestShortFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	mpitest.Run(t, 4, func(c *mpi.Comm) error {
		w, err := NewWriter(c, Layout{Total: 5, Block: 2, Stripe: 3, Writers: 9})
		if err != nil {
			return err
		}
		return w.Write(path, []byte([]string{"he", "ll", "o", ""}[c.Rank()]))
	})
	if got, _ := os.ReadFile(path); string(got) != "hello" {
		t.Errorf("got %q", got)
	}
}
