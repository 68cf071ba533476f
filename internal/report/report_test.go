package report

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// fixture was written by a release, and must open in every later one.
// Rank 1 starts late, the barriers have hostile tags, and the job ends in a deadlock.
func fixture(t testing.TB) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", "version1.json"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func pageOf(t *testing.T, trace []byte) (page string, warnings []string) {
	t.Helper()
	var out strings.Builder
	warnings, err := Write(&out, "<i>job</i>", bytes.NewReader(trace))
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), warnings
}

func TestStoredTrace(t *testing.T) {
	page, _ := pageOf(t, fixture(t))
	for _, want := range []string{
		"3 ranks ran for", "The others waited for rank 1 for", "Deadlock: who waits for whom",
		"rank 0 waits for rank 1 to send tag 0", "BarrierTag(&#34;&lt;b&gt;é&lt;/b&gt;&#34;)",
		"<td>Sendrecv at main.go:16<code>w.Sendrecv(x[:50], (rank&#43;1)%3, 7, x[50:], (rank&#43;2)%3, 7)</code></td><td>3</td><td>2.4 kB</td>",
		"</code></td><td>300</td>", `[2,0,400,1,`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
	for text, count := range map[string]int{"<img": 0, "<b>": 0, "<i>": 0, "</script>": 3, "http": 1} { // http-equiv
		if got := strings.Count(page, text); got != count {
			t.Errorf("the page has %s %d times, want %d", text, got, count)
		}
	}
}

func TestOtherFormsGiveTheSamePage(t *testing.T) {
	trace := string(fixture(t))
	want, _ := pageOf(t, []byte(trace))
	for name, form := range map[string]string{
		"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(trace, "\n", "\r\n"),
		"no end":         strings.TrimSuffix(trace, "]\n"),
		"in an object":   `{"other":{"traceEvents":1},"traceEvents":` + trace + "}",
		"foreign events": `[{"ph":"M","id":"0x1","args":{"file":[]}},` + trace[1:],
	} {
		if got, _ := pageOf(t, []byte(form)); got != want {
			t.Errorf("%s: the page differs", name)
		}
	}
}

func TestTraceCutAnywhere(t *testing.T) {
	data := fixture(t)
	for n := bytes.IndexByte(data, ',') + 200; n < len(data); n += 53 {
		trace, err := readTrace(bytes.NewReader(data[:n]))
		if whole := bytes.HasSuffix(data[:n], []byte("}")); err != nil || trace.damage == "" && !whole && n < len(data)-3 {
			t.Fatalf("cut at byte %d: no warning, and the error is %v", n, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for input, want := range map[string]string{
		"": "not a trace", "package main": "not a trace", `{"a":1}`: "not a trace", "[1,2]": "holds no calls",
		strings.Repeat("[", 1e6):                                  "holds no calls",
		`[{"name":"mpivet_trace","ph":"M","args":{"version":2}}]`: "needs a newer mpigo",
	} {
		if _, err := Write(io.Discard, "", strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", input, err, want)
		}
	}
}

func TestSourceOfATrimmedBuild(t *testing.T) {
	t.Chdir(t.TempDir())
	os.WriteFile("a.go", []byte("package a\r\n\tc.Recv(x)\r\n\tedited()\r\n"), 0o666)
	var trace strings.Builder
	for line := range 5 {
		fmt.Fprintf(&trace, `,{"name":"mpivet_site","ph":"M","args":{"at":"m/a.go:%d","file":"example.com/m/a.go"}}`+
			`,{"name":"Recv","ph":"X","args":{"at":"m/a.go:%[1]d"}}`, line)
	}
	if page, _ := pageOf(t, []byte("["+trace.String()[1:])); !strings.Contains(page, "a.go:2<code>c.Recv(x)<") || strings.Contains(page, "edited") {
		t.Error("want the line that still has the call, and no other")
	}
}

// writeRing writes the trace of a ring in which all wait for rank 5. Each step of a rank is three events.
func writeRing(w io.Writer, ranks, steps int) {
	out := bufio.NewWriter(w)
	defer out.Flush()
	fmt.Fprintf(out, `[{"name":"mpivet_trace","ph":"M","args":{"version":1,"ranks":%d}}`, ranks)
	for rank := range ranks {
		for step := range steps {
			at, wait := 100*step+40+rank%20, 40-rank%20
			if rank == 5 {
				at, wait = 100*step+80, 0
			}
			fmt.Fprintf(out, `,{"name":"Sendrecv","ph":"X","pid":%d,"tid":%[1]d,"ts":%d,"dur":%d,"args":{"at":"a/b.go:7","wait":%d,"late":5}}`, rank, at, wait+10, wait)
			fmt.Fprintf(out, `,{"ph":"s","pid":%d,"tid":%[1]d,"ts":%d,"id":%d,"args":{"to":%d,"bytes":8}}`, rank, at+1, step*ranks+rank, (rank+1)%ranks)
			fmt.Fprintf(out, `,{"ph":"f","pid":%d,"tid":%[1]d,"ts":%d,"id":%d}`, rank, 100*step+89, step*ranks+(rank+ranks-1)%ranks)
		}
	}
	out.WriteString("]")
}

func TestManyRanksAreSampled(t *testing.T) {
	var data bytes.Buffer
	writeRing(&data, 3000, 1)
	trace, err := readTrace(&data)
	if err != nil {
		t.Fatal(err)
	}
	d := trace.draw()
	var messages int64
	for _, cell := range d.Cells {
		messages += cell[3]
	}
	if len(d.Rows) != 501 || d.Rows[1].Name != "rank 5" || len(d.Groups) != 250 || messages != 3000 {
		t.Errorf("%d rows, of which the second is %s; %d groups with %d messages", len(d.Rows), d.Rows[1].Name, len(d.Groups), messages)
	}
}

func FuzzWrite(f *testing.F) {
	f.Add(fixture(f))
	f.Add([]byte(`[{"ph":"E"},{"ph":"X","cat":"step","dur":1e300},{"ph":"B","pid":-1,"ts":-5},{"ph":"f"},{"ph":"f"}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var page strings.Builder
		if _, err := Write(&page, "", bytes.NewReader(data)); err == nil && strings.Count(page.String(), "</script>") != 3 {
			t.Error("text from the trace has become markup")
		}
	})
}
