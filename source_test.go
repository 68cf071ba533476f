package mpivet

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

// The checks must build from the embedded files alone.
func TestEmbeddedSourceIsWhole(t *testing.T) {
	const format = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}} {{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}} {{end}}{{end}}`
	for file := range strings.FieldsSeq(testenv.Go(t, ".", "list", "-deps", "-f", format, "./vet")) {
		file = strings.TrimPrefix(file, testenv.ModulePath+"/")
		if _, err := fs.Stat(ChecksSource, file); err != nil {
			t.Errorf("the go:embed lines in source.go leave out %s", file)
		}
	}
}
