package origin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/mpivet/mpivet/internal/testenv"
)

func TestDownloaded(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"ann@vub/mod/cache/download/example.com/lib/@v/list": {},
		"app/vendor/modules.txt":                             {},
	})
	if err != nil {
		t.Fatal(err)
	}
	for dir, want := range map[string]bool{
		"ann@vub/mod/example.com/lib@v1.2.3/sub": true,
		"app/vendor/example.com/lib/sub":         true,
		"ann@vub/lib/sub":                        false,
		"ann@vub/mod/mine@v1.2.3/sub":            false,
		"lib@v1.2.3/sub":                         false,
		"forks/vendor/example.com/lib/sub":       false,
	} {
		if got := Downloaded("example.com/lib/sub", filepath.Join(root, dir)); got != want {
			t.Errorf("%s: got %t, want %t", dir, got, want)
		}
	}
}

func TestDownloadedInTheRealCache(t *testing.T) {
	const path = "golang.org/x/tools/go/analysis"
	if dir := strings.TrimSpace(testenv.Go(t, ".", "list", "-f={{.Dir}}", path)); !Downloaded(path, dir) {
		t.Errorf("%s is taken for the user's own", dir)
	}
}
