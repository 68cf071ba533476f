// Mpivet-gopls is gopls with mpivet's checks inside. Unlike gopls, it starts no telemetry.
//
// The installer builds these files in a module whose path lies under gopls' own,
// which lets them import gopls' internal packages.
package main

import (
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/gopls/internal/settings"
	goplsversion "golang.org/x/tools/gopls/internal/version"
	"golang.org/x/tools/gopls/mpivet-gopls/hosted"

	"github.com/mpivet/mpivet/vet"
)

var version string // set by the installer

func init() {
	goplsversion.VersionOverride = version
	for _, check := range hosted.Wrap(vet.Analyzers(), hosted.ForEditor) {
		settings.AllAnalyzers = append(settings.AllAnalyzers, newSetting(check))
	}
}

// newSetting stands in for the constructor that gopls lacks. The installer pins
// gopls to releases that have this field, and a test starts the result.
func newSetting(check *analysis.Analyzer) *settings.Analyzer {
	setting := new(settings.Analyzer)
	field := reflect.ValueOf(setting).Elem().FieldByName("analyzer")
	reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(check))
	return setting
}
