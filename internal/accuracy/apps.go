package accuracy

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/internal/accuracy/randprog"
)

// An App is a correct application, as testdata/apps/README.md describes it.
type App struct {
	*Program
	Mistakes []*Mistake
}

// A Mistake is an application with a patch applied. Its program holds only the packages that
// the patch can affect, and lies within the application so that it may import the others.
type Mistake struct {
	*Program
	app     *App
	changed []Line
}

// nearby is how many lines from a change a finding may point, and still count as naming the place.
const nearby = 3

// LoadApps reads the applications in dir, with or without their tests.
func LoadApps(dir string, tests bool) ([]*App, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var apps []*App
	for _, entry := range entries {
		if entry.IsDir() {
			app, err := loadApp(filepath.Join(dir, entry.Name()), tests)
			if err != nil {
				return nil, err
			}
			apps = append(apps, app)
		}
	}
	if apps == nil {
		return nil, fmt.Errorf("no applications in %s", dir)
	}
	return apps, nil
}

func loadApp(dir string, tests bool) (*App, error) {
	all, err := readFiles(dir)
	if err != nil {
		return nil, err
	}
	module := filepath.Base(dir)
	// program makes a program of the files in some folders.
	program := func(name string, files randprog.Files, folders map[string]bool) *Program {
		imports := regexp.MustCompile(`(?m)^(\s*(?:import )?(?:[\w.]+ )?)"` + regexp.QuoteMeta(module) + `(/[^"]*)?"(\s*(?://.*)?)$`)
		kept := randprog.Files{}
		for file, source := range files {
			if path.Ext(file) != ".go" {
				kept[file] = source
			} else if folders[path.Dir(file)] && (tests || !strings.HasSuffix(file, "_test.go")) {
				kept[file] = imports.ReplaceAllFunc(source, func(line []byte) []byte {
					m, owner := imports.FindSubmatch(line), module
					if folders[path.Clean("."+string(m[2]))] {
						owner = name
					}
					return fmt.Appendf(nil, `%s"%s/%s%s"%s`, m[1], moduleName, owner, m[2], m[3])
				})
			}
		}
		return newProgram(name, kept)
	}

	files, folders := maps.Clone(all), map[string]bool{}
	maps.DeleteFunc(files, func(name string, _ []byte) bool {
		return path.Dir(name) == "mistakes" || name == "go.mod" || name == "go.sum"
	})
	for name := range files {
		folders[path.Dir(name)] = true
	}
	app := &App{Program: program(module, files, folders)}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if path.Dir(name) == "mistakes" && path.Ext(name) == ".patch" {
			patched := maps.Clone(files)
			changed, err := applyPatch(patched, string(all[name]))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", filepath.Join(dir, name), err)
			}
			p := program(path.Join(module, strings.TrimSuffix(name, ".patch")), patched, affected(module, patched, changed))
			app.Mistakes = append(app.Mistakes, &Mistake{p, app, changed})
		}
	}
	return app, nil
}

// affected returns the folders that hold a change, and those that depend on them.
func affected(module string, files randprog.Files, changed []Line) map[string]bool {
	folders := map[string]bool{}
	var add func(folder string)
	add = func(folder string) {
		folders[folder] = true
		for name, source := range files {
			if !folders[path.Dir(name)] && bytes.Contains(source, []byte(strconv.Quote(path.Join(module, folder)))) {
				add(path.Dir(name))
			}
		}
	}
	for _, line := range changed {
		add(path.Dir(line.File))
	}
	return folders
}

// Programs returns the application's program, and those of its mistakes.
func (app *App) Programs() []*Program {
	programs := []*Program{app.Program}
	for _, m := range app.Mistakes {
		programs = append(programs, m.Program)
	}
	return programs
}

// VetApps runs all checks on the applications and their mistakes.
func VetApps(apps []*App) error {
	var programs []*Program
	for _, app := range apps {
		programs = append(programs, app.Programs()...)
	}
	return inTempDir(func(dir string) error { return vetBatch(dir, programs) })
}

var lineNumber = regexp.MustCompile(`:\d+`)

// New returns the findings that the correct application doesn't have, wherever the patch has moved them.
func (m *Mistake) New() []Finding {
	key := func(f Finding) string { return lineNumber.ReplaceAllString(f.String(), "") }
	return slices.DeleteFunc(slices.Clone(m.Findings), func(f Finding) bool {
		return slices.ContainsFunc(m.app.Findings, func(old Finding) bool { return key(old) == key(f) })
	})
}

// Placed reports whether f names a line near the patch, as its position or in its message.
func (m *Mistake) Placed(f Finding) bool {
	for _, line := range m.changed {
		if f.File == line.File && distance(f.Number, line.Number) <= nearby {
			return true
		}
		for _, named := range sourceLine.FindAllString(f.Message, -1) {
			file, number, _ := strings.Cut(named, ":")
			if n, _ := strconv.Atoi(number); file == path.Base(line.File) && distance(n, line.Number) <= nearby {
				return true
			}
		}
	}
	return false
}

// An AppTally counts mistakes and findings in applications.
type AppTally struct {
	Mistakes, Found, Placed          int
	Findings, PlacedFindings, Alarms int
}

// CountApps tallies applications that have been vetted.
func CountApps(apps ...*App) (t AppTally) {
	for _, app := range apps {
		t.Alarms += len(app.Findings)
		for _, m := range app.Mistakes {
			findings, placed := m.New(), 0
			for _, f := range findings {
				placed += oneIf(m.Placed(f))
			}
			t.Mistakes++
			t.Found += oneIf(len(findings) > 0)
			t.Placed += oneIf(placed > 0)
			t.Findings += len(findings)
			t.PlacedFindings += placed
		}
	}
	return t
}

// ReportApps writes a Markdown table with a row for each application.
func ReportApps(w io.Writer, apps []*App) {
	fmt.Fprintln(w, "| application | mistakes | found | found at the place | findings | findings at the place | false alarms |")
	fmt.Fprintln(w, "| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
	row := func(name string, t AppTally) {
		fmt.Fprintf(w, "| %s | %d | %d | %d | %d | %d | %d |\n", name, t.Mistakes, t.Found, t.Placed, t.Findings, t.PlacedFindings, t.Alarms)
	}
	for _, app := range apps {
		row("`"+app.Name+"`", CountApps(app))
	}
	row("all", CountApps(apps...))
}

// AppDetails writes a line for each false alarm, miss and finding.
func AppDetails(w io.Writer, apps []*App) {
	for _, app := range apps {
		for _, f := range app.Findings {
			fmt.Fprintf(w, "false alarm  %s/%s\n", app.Name, f)
		}
		for _, m := range app.Mistakes {
			if len(m.New()) == 0 {
				fmt.Fprintf(w, "missed       %s\n", m.Name)
			}
			for _, f := range m.New() {
				if m.Placed(f) {
					fmt.Fprintf(w, "found        %s: %s\n", m.Name, f)
				} else {
					fmt.Fprintf(w, "elsewhere    %s (%s:%d): %s\n", m.Name, m.changed[0].File, m.changed[0].Number, f)
				}
			}
		}
	}
}
