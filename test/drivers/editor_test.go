//go:build integration

package drivers

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/mpivet/mpivet/internal/testenv"
)

// patience only turns a hang into a failure; nothing is timed against it.
const patience = 5 * time.Minute

// An editor is a client of the Language Server Protocol, with unsaved buffers.
type editor struct {
	t        testing.TB
	dir      string
	settings object
	server   io.Writer
	inbox    chan message
	lastID   int

	text      map[string]string // by file, relative to dir
	version   map[string]int
	published map[string]publication // by URI
}

type object = map[string]any

type message struct {
	ID     *int
	Method string
	Params json.RawMessage
	Result json.RawMessage
	Error  json.RawMessage
}

type publication struct {
	URI         string
	Version     int
	Diagnostics []diagnostic
}

type diagnostic struct {
	Range              span   `json:"range"`
	Source             string `json:"source"`
	Message            string `json:"message"`
	Tags               []int
	CodeDescription    struct{ Href string }
	RelatedInformation []struct {
		Message  string
		Location struct {
			URI   string
			Range span
		}
	}
}

type span struct {
	Start point `json:"start"`
	End   point `json:"end"`
}

type point struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

func startEditor(t testing.TB, program, dir string, settings object) *editor {
	cmd := exec.Command(program)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	cmd.Env = append(cmd.Environ(), "GOPLSCACHE="+filepath.Join(binDir, "gopls-cache"))
	stdin, _ := cmd.StdinPipe()
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	e := &editor{
		t: t, dir: dir, settings: settings, server: stdin, inbox: make(chan message, 1<<14),
		text: map[string]string{}, version: map[string]int{}, published: map[string]publication{},
	}
	t.Cleanup(func() {
		cmd.Process.Kill()
		cmd.Wait()
	})
	go readMessages(bufio.NewReader(stdout), e.inbox)
	e.call("initialize", object{"rootUri": e.uri("."), "capabilities": object{"workspace": object{"configuration": true}}}, new(any))
	e.notify("initialized", object{})
	return e
}

func readMessages(r *bufio.Reader, inbox chan<- message) {
	defer close(inbox)
	for {
		header, err := textproto.NewReader(r).ReadMIMEHeader()
		if err != nil {
			return
		}
		length, _ := strconv.Atoi(header.Get("Content-Length"))
		body := make([]byte, length)
		var m message
		if _, err := io.ReadFull(r, body); err != nil || json.Unmarshal(body, &m) != nil {
			return
		}
		inbox <- m
	}
}

func (e *editor) check(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e *editor) send(m object) {
	m["jsonrpc"] = "2.0"
	body, err := json.Marshal(m)
	e.check(err)
	_, err = fmt.Fprintf(e.server, "Content-Length: %d\r\n\r\n%s", len(body), body)
	e.check(err)
}

func (e *editor) notify(method string, params object) {
	e.send(object{"method": method, "params": params})
}

func (e *editor) call(method string, params object, result any) {
	e.t.Helper()
	e.lastID++
	e.send(object{"id": e.lastID, "method": method, "params": params})
	for {
		if m := e.receive(); m.Method == "" && *m.ID == e.lastID {
			if m.Error != nil {
				e.t.Fatalf("%s: %s", method, m.Error)
			}
			e.check(json.Unmarshal(m.Result, result))
			return
		}
	}
}

// receive takes one message, and answers or records it as an editor would.
func (e *editor) receive() (m message) {
	e.t.Helper()
	var open bool
	select {
	case m, open = <-e.inbox:
	case <-time.After(patience):
	}
	switch {
	case !open:
		e.t.Fatalf("the server stopped talking; its last diagnostics were %+v", e.published)
	case m.Method == "textDocument/publishDiagnostics":
		var p publication
		e.check(json.Unmarshal(m.Params, &p))
		e.published[p.URI] = p
	case m.Method == "workspace/configuration":
		e.send(object{"id": m.ID, "result": []object{e.settings}})
	case m.Method != "" && m.ID != nil:
		e.send(object{"id": m.ID, "result": nil})
	}
	return m
}

func (e *editor) uri(file string) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(e.dir, file)}).String()
}

func (e *editor) open(file string) {
	data, err := os.ReadFile(filepath.Join(e.dir, file))
	e.check(err)
	e.text[file], e.version[file] = string(data), 1
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.uri(file), "languageId": "go", "version": 1, "text": e.text[file]}})
}

// replace edits a buffer without saving it.
func (e *editor) replace(file, old, new string) {
	e.t.Helper()
	if !strings.Contains(e.text[file], old) {
		e.t.Fatalf("%s has no %q", file, old)
	}
	e.setText(file, strings.Replace(e.text[file], old, new, 1))
}

func (e *editor) setText(file, text string) {
	e.text[file] = text
	e.version[file]++
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": e.uri(file), "version": e.version[file]},
		"contentChanges": []object{{"text": text}},
	})
}

func (e *editor) configure(settings object) {
	e.settings = settings
	e.notify("workspace/didChangeConfiguration", object{"settings": object{}})
}

// await waits until the server has published, for the buffer as it is now, a diagnostic that matches.
func (e *editor) await(file string, matches func(diagnostic) bool) diagnostic {
	e.t.Helper()
	for ; ; e.receive() {
		p := e.published[e.uri(file)]
		if i := slices.IndexFunc(p.Diagnostics, matches); i >= 0 && p.Version == e.version[file] {
			return p.Diagnostics[i]
		}
	}
}

// awaitNone waits until the server has withdrawn the diagnostics that match.
func (e *editor) awaitNone(file string, matches func(diagnostic) bool) {
	e.t.Helper()
	for slices.ContainsFunc(e.published[e.uri(file)].Diagnostics, matches) {
		e.receive()
	}
	// It may have been withdrawn only until the analysis ends, so ask for the final word.
	if all := e.pull(file); slices.ContainsFunc(all, matches) {
		e.t.Fatalf("%s still has %+v", file, all)
	}
}

func (e *editor) pull(file string) []diagnostic {
	var report struct{ Items []diagnostic }
	e.call("textDocument/diagnostic", object{"textDocument": object{"uri": e.uri(file)}}, &report)
	return report.Items
}

// diagnose returns what the server publishes for open files, once it has finished.
func (e *editor) diagnose(files ...string) map[string][]diagnostic {
	var uris []string
	for _, file := range files {
		uris = append(uris, e.uri(file))
	}
	e.call("workspace/executeCommand", object{"command": "gopls.diagnose_files", "arguments": []object{{"Files": uris}}}, new(any))
	byFile := map[string][]diagnostic{}
	for _, file := range files {
		byFile[file] = e.published[e.uri(file)].Diagnostics
	}
	return byFile
}

// quickFix applies the first quick fix for a diagnostic, and reports whether
// there is one.
func (e *editor) quickFix(file string, d diagnostic) bool {
	e.t.Helper()
	var actions []struct {
		Edit struct {
			DocumentChanges []struct {
				Edits []struct {
					Range   span
					NewText string
				}
			}
		}
	}
	e.call("textDocument/codeAction", object{
		"textDocument": object{"uri": e.uri(file)},
		"range":        d.Range,
		"context":      object{"diagnostics": []diagnostic{d}, "only": []string{"quickfix"}},
	}, &actions)
	if len(actions) == 0 {
		return false
	}
	if len(actions[0].Edit.DocumentChanges) != 1 {
		e.t.Fatalf("the quick fix for %+v is not in one file: %+v", d, actions)
	}
	text := e.text[file]
	offset := func(p point) int {
		lines := strings.SplitAfter(text, "\n")
		before := utf16.Decode(utf16.Encode([]rune(lines[p.Line]))[:p.Character])
		return len(strings.Join(lines[:p.Line], "")) + len(string(before))
	}
	for _, edit := range slices.Backward(actions[0].Edit.DocumentChanges[0].Edits) {
		text = text[:offset(edit.Range.Start)] + edit.NewText + text[offset(edit.Range.End):]
	}
	e.setText(file, text)
	return true
}

func (d diagnostic) isOurs() bool {
	return strings.Contains(d.CodeDescription.Href, testenv.ModulePath)
}

func from(check string) func(diagnostic) bool {
	return func(d diagnostic) bool { return d.Source == check }
}
