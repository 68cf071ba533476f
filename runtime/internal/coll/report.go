package coll

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/ranks"
	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// A failure is an error that several sentinels describe.
type failure struct {
	text   string
	causes []error
}

func (f *failure) Error() string   { return f.text }
func (f *failure) Unwrap() []error { return f.causes }

// lengthError returns an ErrMismatch that is also an ErrTruncated if short.
func lengthError(short bool, format string, args ...any) error {
	f := &failure{fmt.Sprintf("%v: %s", errs.ErrMismatch, fmt.Sprintf(format, args...)), []error{errs.ErrMismatch}}
	if short {
		f.causes = append(f.causes, errs.ErrTruncated)
	}
	return f
}

// sentinels are the errors that keep their identity from one rank to another.
var sentinels = []error{errs.ErrArgument, errs.ErrBuffer, errs.ErrType, errs.ErrTruncated}

// sentinelsOf returns the indexes of the sentinels that err wraps.
func sentinelsOf(err error) (indexes []int) {
	for i, sentinel := range sentinels {
		if errors.Is(err, sentinel) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// aspects are what calls can differ in, most telling first.
var aspects = [...]struct {
	name  string
	of    func(c *Call) any // nil where the rank has no opinion
	cause error
}{
	{"which scope's field comes next", func(c *Call) any { return c.Origin.Wrapper.Hash() }, nil},
	{"which collective comes next", func(c *Call) any {
		if c.Internal {
			return c.Origin.Name
		}
		return fmt.Sprint(c.Kind, c.Nonblocking)
	}, nil},
	{"the arguments", func(c *Call) any { return known(c.Internal || c.Encoded, c.Tag) }, nil},
	{"the barrier's tag", func(c *Call) any { return c.Tag }, nil},
	{"the root", func(c *Call) any { return c.Root }, nil},
	{"the element type", func(c *Call) any { return known(!c.empty(), uint64(c.layout)) }, errs.ErrType},
	{"the operation", func(c *Call) any {
		if c.Op == nil {
			return nil
		}
		return c.Op.Hash()
	}, nil},
	{"the length", func(c *Call) any { return known(c.length != unknown, c.length) }, errs.ErrTruncated},
}

func known(is bool, value any) any {
	if !is {
		return nil
	}
	return value
}

// A testimony is one rank's account of a failed handshake.
type testimony struct {
	Call      string // with its site
	Aspects   [len(aspects)]string
	Fault     string `json:",omitempty"`
	Sentinels []int  `json:",omitempty"`
}

// A verdict is the report that rank 0 makes of all testimonies.
type verdict struct {
	Differ    bool // the calls differ, whether or not any has a fault
	Headline  string
	Sides     string
	Sentinels []int
}

// explain returns the error for a failed handshake. All ranks know that it
// failed, so they can work together on the report. It returns nil on all
// if the calls differ only in the types of empty buffers.
func (g *Group) explain(c *Call) error {
	if g.failure != nil {
		return g.failure
	}
	var v verdict
	if all := g.gatherTestimonies(c.testify()); all != nil {
		v = g.judge(all)
	}
	if err := g.bcastVerdict(&v); err != nil {
		return err
	}
	if v.Headline == "" && !c.untyped {
		return nil
	}
	if c.fault != nil && !v.Differ {
		if strings.Count(v.Sides, "\n") == 1 {
			return c.fault // all ranks have it, from one line
		}
		return &failure{c.fault.Error() + v.Sides, []error{c.fault}}
	}
	return v.mismatch()
}

func (v *verdict) mismatch() error {
	f := &failure{fmt.Sprintf("%v: %s%s", errs.ErrMismatch, v.Headline, v.Sides), []error{errs.ErrMismatch}}
	for _, i := range v.Sentinels {
		f.causes = append(f.causes, sentinels[i])
	}
	return f
}

func (c *Call) testify() testimony {
	t := testimony{Call: fmt.Sprintf("%v at %v", c, c.origin().Place())}
	for i, aspect := range aspects {
		if value := aspect.of(c); value != nil {
			t.Aspects[i] = fmt.Sprintf("%#v", value)
		}
	}
	if c.fault != nil {
		t.Fault, t.Sentinels = c.fault.Error(), sentinelsOf(c.fault)
	}
	return t
}

// gatherTestimonies returns every rank's on rank 0, and nil elsewhere.
func (g *Group) gatherTestimonies(mine testimony) []testimony {
	t := &g.all
	text, _ := json.Marshal(mine)
	lengths := g.allgatherWord(len(text))
	if g.failure != nil {
		return nil
	}
	b := blocks{offsets: appendSums(nil, lengths)}
	if t.me != 0 {
		t.gatherTree(text, nil, b, 0)
		return nil
	}
	texts := make([]byte, b.start(t.size))
	t.gatherTree(text, texts, b, 0)
	all := make([]testimony, t.size)
	for rank := range all {
		if json.Unmarshal(b.of(texts, rank), &all[rank]) != nil {
			all[rank].Call = "an unknown collective"
		}
	}
	return all
}

func (g *Group) allgatherWord(word int) []byte {
	words := make([]byte, g.all.size*wordSize)
	g.all.allgatherBruck(appendWord(nil, word), words, equalBlocks(wordSize))
	return words
}

func (g *Group) bcastVerdict(v *verdict) error {
	text, _ := json.Marshal(v)
	lengths := g.allgatherWord(len(text))
	if g.failure != nil {
		return g.failure
	}
	if g.all.me != 0 {
		text = make([]byte, wordAt(lengths, 0))
	}
	if g.all.bcastTree(text, 0); g.failure != nil {
		return g.failure
	}
	return json.Unmarshal(text, v)
}

func (g *Group) judge(all []testimony) verdict {
	v := verdict{Sides: g.listSides(all)}
	for i, aspect := range aspects {
		if differ(all, i) {
			v.Differ, v.Headline, v.Sentinels = true, "ranks disagree on "+aspect.name, sentinelsOf(aspect.cause)
			return v
		}
	}
	if rank := slices.IndexFunc(all, func(t testimony) bool { return t.Fault != "" }); rank >= 0 {
		v.Headline = fmt.Sprintf("the call failed on rank %d", rank)
		v.Sentinels = all[rank].Sentinels
	}
	return v
}

func differ(all []testimony, aspect int) bool {
	first := ""
	for _, t := range all {
		if value := t.Aspects[aspect]; first == "" {
			first = value
		} else if value != "" && value != first {
			return true
		}
	}
	return false
}

// listSides gives a line to each set of ranks that made the same call.
func (g *Group) listSides(all []testimony) string {
	const shown = 12
	var lines []string
	members := map[string][]int{}
	for rank, t := range all {
		line := t.Call
		if t.Fault != "" {
			line += ": " + strings.TrimPrefix(strings.TrimPrefix(t.Fault, errs.ErrMismatch.Error()+": "), "mpi: ")
		}
		if members[line] == nil {
			lines = append(lines, line)
		}
		members[line] = append(members[line], rank)
	}
	var text strings.Builder
	for _, line := range lines[:min(len(lines), shown)] {
		fmt.Fprintf(&text, "\n    %s: %s", g.name(members[line]), line)
	}
	if len(lines) > shown {
		fmt.Fprintf(&text, "\n    and %d more different calls", len(lines)-shown)
	}
	return text.String()
}

// name formats ranks of the group, and adds those in the world if they are others.
func (g *Group) name(members []int) string {
	var inWorld []int
	for _, rank := range members {
		inWorld = append(inWorld, g.members.JobRank(rank))
	}
	if slices.Equal(members, inWorld) {
		return ranks.Format(members)
	}
	slices.Sort(inWorld)
	return fmt.Sprintf("%s (%s of the world)", ranks.Format(members), ranks.Format(inWorld))
}
