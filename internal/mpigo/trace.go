package mpigo

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mpivet/mpivet/internal/report"
	"github.com/mpivet/mpivet/internal/settings"
)

// tracing holds the flags that show where a job's time goes.
type tracing struct {
	profile       bool
	trace, report string
}

func (t *tracing) addFlags(flags *flag.FlagSet) {
	flags.BoolVar(&t.profile, "profile", false, "at the job's end, show where its time went")
	flags.StringVar(&t.trace, "trace", "", "write a timeline of all ranks' calls to this `file`, for Perfetto and -report")
	flags.StringVar(&t.report, "report", "", "make a page of HTML from this trace `file`, after the job if there is a program")
}

// prepare passes the flags on to the ranks, and refuses a trace that they could not write.
func (t *tracing) prepare() error {
	if t.profile {
		os.Setenv(settings.Profile.Name, "1")
	}
	if t.trace != "" {
		os.Setenv(settings.Trace.Name, t.trace)
	}
	path := settings.Trace.Text()
	switch {
	case t.report != "" && t.report != path:
		return errors.New("with a program, -report takes the same file as -trace")
	case path == "":
		return nil
	case filepath.Ext(path) == ".go":
		return fmt.Errorf("the trace would overwrite %s; -trace takes the file to write", path)
	}
	// An older trace stays until the job starts.
	_, absent := os.Lstat(path)
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return fmt.Errorf("the trace can't be written: %w", err)
	}
	if f.Close(); absent != nil {
		os.Remove(path)
	}
	// A rank may change its folder before it joins.
	if path, err = filepath.Abs(path); err != nil {
		return err
	}
	return os.Setenv(settings.Trace.Name, path)
}

// writeReport makes the page if one is wanted, and returns the exit code for that.
func (t *tracing) writeReport() int {
	if t.report == "" {
		return 0
	}
	path, err := writePage(t.report)
	if err != nil {
		return complain(exitFailure, err)
	}
	fmt.Fprintln(os.Stderr, "mpigo: wrote", path)
	return 0
}

func writePage(trace string) (path string, err error) {
	ext := filepath.Ext(trace)
	if strings.EqualFold(ext, ".html") {
		return "", fmt.Errorf("the page would overwrite %s; -report takes the trace", trace)
	}
	f, err := os.Open(trace)
	if err != nil {
		return "", err
	}
	defer f.Close()
	var page bytes.Buffer
	warnings, err := report.Write(&page, filepath.Base(trace), f)
	if err != nil {
		return "", fmt.Errorf("%s: %w", trace, err)
	}
	for _, text := range warnings {
		fmt.Fprintln(os.Stderr, "mpigo:", text)
	}
	path = strings.TrimSuffix(trace, ext) + ".html"
	return path, os.WriteFile(path, page.Bytes(), 0o666)
}
