package trace

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/internal/profile"
	"github.com/mpivet/mpivet/runtime/internal/hooks"
	"github.com/mpivet/mpivet/runtime/internal/launch"
)

// formatVersion changes when a reader of the last version would misread a trace.
const formatVersion = 1

// header returns the start of a job's trace, which no other trace has.
func header(job *launch.Job) []byte {
	return fmt.Appendf(nil, `[`+"\n"+`{"name":"mpivet_trace","ph":"M","pid":0,"tid":0,"ts":0,"args":{"version":%d,"ranks":%d,"job":%s}}`,
		formatVersion, job.Size(), quote(job.ID()))
}

// A formatter turns one rank's events into text. The common ones are put together by hand, for speed.
type formatter struct {
	buffer     []byte
	rank, size int
	threads    []string // for each lane, the fields from pid to the name of ts
	sources    map[string][]string
}

func newFormatter(rank, size int) formatter {
	return formatter{rank: rank, size: size, sources: map[string][]string{}}
}

// siteText holds the parts of an event that are the same for each call from a site.
type siteText struct {
	name string // the event's start, up to the name's last quote
	at   string // the start of args
}

// maxText bounds each text from the program.
const maxText = 1000

func quote(text string) string {
	quoted, _ := json.Marshal(text[:min(len(text), maxText)])
	return string(quoted)
}

func (f *formatter) text(s string) { f.buffer = append(f.buffer, s...) }

func (f *formatter) number(name string, n int64) {
	f.buffer = strconv.AppendInt(append(f.buffer, name...), n, 10)
}

// micros writes nanoseconds as microseconds.
func (f *formatter) micros(name string, ns int64) {
	f.number(name, ns/1000)
	ns %= 1000
	f.buffer = append(f.buffer, '.', '0'+byte(ns/100), '0'+byte(ns/10%10), '0'+byte(ns%10))
}

// rare writes an event that is seldom needed.
func (f *formatter) rare(name, phase string, lane int, t int64, args map[string]any) {
	encoded, _ := json.Marshal(args)
	f.buffer = fmt.Appendf(f.buffer, ",\n"+`{"name":%s,"ph":%s,"pid":%d,"tid":%d`, quote(name), phase, f.rank, f.thread(lane))
	f.micros(`,"ts":`, t)
	f.text(`,"args":` + string(encoded) + "}")
}

// thread returns a lane's number in the trace, which no other rank has.
func (f *formatter) thread(lane int) int { return f.rank + lane*f.size }

func (f *formatter) meta(name string, lane int, args map[string]any) {
	f.rare(name, `"M"`, lane, 0, args)
}

func (f *formatter) instant(name string, t int64, args map[string]any) {
	f.rare(name, `"i","s":"g"`, 0, t, args)
}

func (f *formatter) process() {
	f.meta("process_name", 0, map[string]any{"name": fmt.Sprint("rank ", f.rank)})
	f.meta("process_sort_index", 0, map[string]any{"sort_index": f.rank})
}

func (f *formatter) lane(lane int) {
	name := fmt.Sprint("rank ", f.rank)
	if lane > 0 {
		name += fmt.Sprintf(" (concurrent call %d)", lane+1)
	}
	f.meta("thread_name", lane, map[string]any{"name": name})
	f.threads = append(f.threads, fmt.Sprintf(`,"pid":%d,"tid":%d,"ts":`, f.rank, f.thread(lane)))
}

// site writes what a site's events refer to, and returns their common parts.
func (f *formatter) site(s profile.Site) siteText {
	at := ""
	if s.File != "" {
		at = fmt.Sprintf("%s:%d", path.Join(path.Base(path.Dir(s.File)), path.Base(s.File)), s.Line)
		f.meta("mpivet_site", 0, map[string]any{"at": at, "file": s.File, "line": s.Line, "source": f.source(s)})
	}
	return siteText{",\n" + `{"name":` + strings.TrimSuffix(quote(s.Call), `"`), `,"args":{"at":` + quote(at)}
}

// source returns a site's line as it is now, since the file may have changed by the time of a report.
func (f *formatter) source(s profile.Site) string {
	lines, ok := f.sources[s.File]
	if !ok {
		text, _ := os.ReadFile(s.File) // it need not be on this host
		lines = strings.Split(string(text), "\n")
		f.sources[s.File] = lines
	}
	if s.Line < 1 || s.Line > len(lines) {
		return ""
	}
	line := strings.TrimSpace(lines[s.Line-1])
	return line[:min(len(line), maxText)]
}

// start writes an event of a call, as far as its time.
func (f *formatter) start(lane int, c *call, kind string, t int64) {
	if f.text(c.text.name); c.tag != "" {
		name := quote("(" + strconv.Quote(c.tag[:min(len(c.tag), maxText/8)]) + ")")
		f.text(name[1 : len(name)-1])
	}
	f.text(kind)
	f.micros(f.threads[lane], t)
}

func (f *formatter) meeting(m *meeting) {
	f.text(`,"comm":"`)
	f.text(m.group.name)
	if f.number(`","round":`, int64(m.round)); m.resumed {
		f.text(`,"resumed":true`)
	}
}

// begin writes the beginning of a call that may never end.
func (f *formatter) begin(lane int, c *call) {
	f.start(lane, c, `","cat":"mpi","ph":"B"`, c.begin)
	if f.text(c.text.at); c.meeting.group != nil && !c.meeting.step {
		f.meeting(&c.meeting)
	}
	f.text("}}")
}

// call writes a call that has ended, having waited for its late partner if wait is above 0.
func (f *formatter) call(lane int, c *call, wait int64, err error) {
	if c.shown {
		f.start(lane, c, `","cat":"mpi","ph":"E"`, c.end)
	} else {
		f.start(lane, c, `","cat":"mpi","ph":"X"`, c.begin)
		f.micros(`,"dur":`, c.end-c.begin)
	}
	if f.text(c.text.at); c.bytes > 0 {
		f.number(`,"bytes":`, int64(c.bytes))
	}
	if c.accesses && c.from != hooks.File {
		f.number(`,"from":`, int64(c.from))
		f.number(`,"to":`, int64(c.to))
	}
	if c.count > 1 {
		f.number(`,"calls":`, int64(c.count))
	}
	if wait > 0 {
		f.micros(`,"wait":`, wait)
		f.number(`,"late":`, int64(c.late))
	}
	if c.meeting.group != nil && !c.meeting.step {
		f.meeting(&c.meeting)
	}
	if err != nil {
		f.text(`,"error":` + quote(err.Error()))
	}
	f.text("}}")
}

// step writes one of a call's collectives.
func (f *formatter) step(lane int, c *call, end int64) {
	f.micros(",\n"+`{"name":"step","cat":"step","ph":"X"`+f.threads[lane], c.meeting.from)
	f.micros(`,"dur":`, end-c.meeting.from)
	f.text(c.text.at)
	f.meeting(&c.meeting)
	f.text("}}")
}

// arrow writes one end of a message's arrow. Its number comes from the
// sender and the time of sending, and stays exact in JavaScript.
func (f *formatter) arrow(phase string, lane int, t int64, sender int, sent uint64) {
	f.text(",\n" + `{"name":"message","cat":"message","ph":`)
	f.text(phase)
	f.micros(f.threads[lane], t)
	f.number(`,"id":`, int64((sent*uint64(f.size)+uint64(sender))%(1<<53)))
}

func (f *formatter) departure(lane int, t int64, m hooks.Message) {
	f.arrow(`"s"`, lane, t, f.rank, uint64(t))
	f.number(`,"args":{"to":`, int64(m.Peer))
	f.number(`,"tag":`, int64(m.Tag))
	f.number(`,"bytes":`, int64(m.Bytes))
	f.text("}}")
}

func (f *formatter) arrival(lane int, t int64, m hooks.Message) {
	f.arrow(`"f","bp":"e"`, lane, t, m.Peer, m.Word)
	f.text("}")
}
