//go:build ignore

// Mpivet-gopls is gopls with mpivet's checks inside. Unlike gopls, it starts no telemetry.
//
// The installer builds this file in a module whose path lies under gopls' own,
// which lets it import gopls' internal packages.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/gopls/internal/cmd"
	"golang.org/x/tools/gopls/internal/filecache"
	"golang.org/x/tools/gopls/internal/settings"
	"golang.org/x/tools/gopls/internal/tool"
	goplsversion "golang.org/x/tools/gopls/internal/version"
	"golang.org/x/tools/gopls/mpivet-gopls/hosted"

	"github.com/mpivet/mpivet/vet"
)

var version string // set by the installer

func main() {
	goplsversion.VersionOverride = version

	// The cache's name comes from this program's file, so open it before an upgrade can replace that.
	if _, err := filecache.Get("mpivet", [32]byte{}, filecache.Bytes); !errors.Is(err, filecache.ErrNotFound) {
		log.Fatalf("mpivet-gopls can't use its cache: %v", err)
	}
	for _, check := range hosted.Wrap(vet.Analyzers(), hosted.ForEditor) {
		settings.AllAnalyzers = append(settings.AllAnalyzers, newSetting(check))
	}
	tool.Main(context.Background(), cmd.New(), os.Args[1:])
}

// newSetting stands in for the constructor that gopls lacks.
func newSetting(check *analysis.Analyzer) *settings.Analyzer {
	setting := new(settings.Analyzer)
	field := reflect.ValueOf(setting).Elem().FieldByName("analyzer")
	reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(check))
	return setting
}
