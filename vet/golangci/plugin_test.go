package golangci

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/mpivet/mpivet/vet/internal/toychecks"
)

func TestFindingsSurviveTheDefaultFilters(t *testing.T) {
	analysistest.Run(t, analysistest.TestData(), combine(toychecks.New()), "./app")
}

func TestSettings(t *testing.T) {
	for _, test := range []struct {
		settings any
		want     string
	}{
		{nil, "[chain typo]"},
		{map[string]any{"disable": []string{"chain"}}, "[typo]"},
		{map[string]any{"disable": []string{"chian"}}, `no check "chian" to disable; the checks are chain, typo`},
		{map[string]any{"disabled": []string{"chain"}}, `only setting is the list "disable"`},
	} {
		p, err := newPlugin(toychecks.New(), test.settings)
		got := fmt.Sprint(err)
		if err == nil {
			analyzers, _ := p.BuildAnalyzers()
			got = fmt.Sprint(analyzers[0].Requires)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("settings %v: got %s, want %s", test.settings, got, test.want)
		}
	}
}
