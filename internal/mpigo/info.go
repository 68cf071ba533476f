package mpigo

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/mpivet/mpivet/internal/catalog"
	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/internal/version"
	_ "github.com/mpivet/mpivet/runtime/mpi" // registers the components
	"github.com/mpivet/mpivet/runtime/transport"
)

// An info is the output of -info.
type info struct {
	Version    string              `json:"version"`
	Go         string              `json:"go"`
	Platform   string              `json:"platform"`
	Transports []catalog.Component `json:"transports"`
	Algorithms []catalog.Component `json:"algorithms"`
	Settings   []setting           `json:"settings"`
}

type setting struct {
	settings.Entry
	Value string `json:"value"` // from the environment, or else the default
}

func gatherInfo() info {
	i := info{
		Version: version.String(), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH,
		Transports: []catalog.Component{catalog.Native}, Algorithms: catalog.Algorithms[:],
	}
	for _, c := range transport.Components() {
		i.Transports = append(i.Transports, catalog.Component{Name: c.Name, Priority: c.Priority, Summary: c.Summary})
	}
	slices.SortStableFunc(i.Transports, func(a, b catalog.Component) int { return b.Priority - a.Priority })
	for _, s := range settings.All() {
		i.Settings = append(i.Settings, setting{s, s.Text()})
	}
	return i
}

func writeInfo(w io.Writer, asJSON bool) error {
	i := gatherInfo()
	if asJSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(i)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	list := func(title string, components []catalog.Component) {
		fmt.Fprintf(table, "\n%s, with their priorities:\n", title)
		for _, c := range components {
			fmt.Fprintf(table, "  %s\t%3d\t%s\n", c.Name, c.Priority, c.Summary)
		}
	}
	fmt.Fprintf(table, "mpivet %s, %s, %s\n", i.Version, i.Go, i.Platform)
	list("Transports", i.Transports)
	list("Collective algorithms", i.Algorithms)
	fmt.Fprintln(table, "\nSettings, with their values here:")
	for _, s := range i.Settings {
		fmt.Fprintf(table, "  %s=%s\t%s\n", s.Name, s.Value, s.Summary)
	}
	return table.Flush()
}
