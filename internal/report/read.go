package report

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// newestVersion is the last version of the trace's format that this package knows.
const newestVersion = 1

// An event is one element of a trace, as docs/profiling.md describes it.
type event struct {
	Name, Cat, Ph string
	Pid, Tid      int
	Ts, Dur       float64
	ID            int64
	Args          struct {
		At, Comm, Error string
		Bytes, Calls    int64
		Round           int64
		Late, To        int
		From            *int
		Wait            float64
		Resumed         bool

		Version, Ranks int    // of the header
		File, Source   string // of a site
		Picture        string // of a note
		Graph          []node
	}
}

// A node is some ranks in a picture of who waits for whom.
type node struct {
	Ranks, Doing string
	For          []int
}

var errNoTrace = errors.New("it is not a trace: it does not start with a list of trace events")

// readEvents gives each event of a trace to add. If the list breaks off, as when its writer
// was killed, it says where.
func readEvents(r io.Reader, add func(*event)) (damage string, err error) {
	in := bufio.NewReaderSize(r, 1<<16)
	if mark, _ := in.Peek(3); string(mark) == "\ufeff" {
		in.Discard(3)
	}
	d := json.NewDecoder(in)
	if err := findList(d); err != nil {
		return "", err
	}
	count := 0
	for ; d.More(); count++ {
		var e event
		err := d.Decode(&e)
		// Another tool's events may have fields of these names with other types.
		if _, foreign := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !foreign {
			if _, syntax := errors.AsType[*json.SyntaxError](err); !syntax && err != io.EOF && err != io.ErrUnexpectedEOF {
				return "", err
			}
			damage = fmt.Sprintf("The trace breaks off after %d events, at byte %d.", count, d.InputOffset())
			break
		}
		if e.Name == "mpivet_trace" && e.Args.Version > newestVersion {
			return "", fmt.Errorf("it has version %d of the format, and needs a newer mpigo", e.Args.Version)
		}
		add(&e)
	}
	return damage, nil
}

// findList reads up to the first event. Tools that rewrite a trace put the list into an object.
func findList(d *json.Decoder) error {
	token, err := d.Token()
	if token == json.Delim('{') {
		for token, err = d.Token(); err == nil && token != "traceEvents"; token, err = d.Token() {
			if d.Decode(new(json.RawMessage)) != nil {
				return errNoTrace
			}
		}
		token, err = d.Token()
	}
	switch _, syntax := errors.AsType[*json.SyntaxError](err); {
	case token == json.Delim('['):
		return nil
	case err == nil, syntax, err == io.EOF, err == io.ErrUnexpectedEOF:
		return errNoTrace
	}
	return err
}

// nanos converts a time of the trace, and keeps sums of two within range.
func nanos(micros float64) int64 { return int64(min(max(micros*1000+0.5, 0), 4e18)) }

// callName returns an event's name without a barrier's tag.
func callName(name string) string {
	name, _, _ = strings.Cut(name, `("`)
	return name
}
