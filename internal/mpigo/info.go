package mpigo

import (
	"encoding/json"
	"fmt"
	"io"
	"runtime"

	"github.com/mpivet/mpivet/internal/version"
)

type info struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func writeInfo(w io.Writer, asJSON bool) error {
	i := info{version.String(), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if asJSON {
		return json.NewEncoder(w).Encode(i)
	}
	_, err := fmt.Fprintf(w, "mpivet %s, %s, %s\n", i.Version, i.Go, i.Platform)
	return err
}
