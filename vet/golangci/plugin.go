// Package golangci registers mpivet's checks as the golangci-lint module plugin "mpivet".
// Import it for that effect alone; docs/golangci-lint.md has the set-up.
package golangci

import (
	"fmt"
	"slices"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/mpivet/mpivet/vet"
)

func init() {
	register.Plugin("mpivet", func(raw any) (register.LinterPlugin, error) { return newPlugin(vet.Analyzers(), raw) })
}

type settings struct {
	Disable []string `json:"disable"`
}

type plugin []*analysis.Analyzer

func newPlugin(checks []*analysis.Analyzer, raw any) (register.LinterPlugin, error) {
	s, err := register.DecodeSettings[settings](raw)
	if err != nil {
		return nil, fmt.Errorf("mpivet's only setting is the list \"disable\": %w", err)
	}
	var names []string
	var enabled []*analysis.Analyzer
	for _, a := range checks {
		names = append(names, a.Name)
		if !slices.Contains(s.Disable, a.Name) {
			enabled = append(enabled, a)
		}
	}
	for _, name := range s.Disable {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("mpivet has no check %q to disable; the checks are %s", name, strings.Join(names, ", "))
		}
	}
	return plugin{combine(enabled)}, nil
}

func (p plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) { return p, nil }

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }
