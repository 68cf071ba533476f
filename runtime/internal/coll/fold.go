package coll

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

// A Folder holds one rank's value in a reduction of values whose sizes vary, and
// afterwards its result. The data that it is given is valid only during the call.
type Folder interface {
	// Bytes returns the encoding of the value, which is valid until the next call.
	Bytes() ([]byte, error)
	// Replace makes an encoded value the one that it holds.
	Replace(data []byte)
	// Merge combines its value with an encoded one, which comes from lower ranks if first.
	Merge(data []byte, first bool) error
}

// A fold is a running Reduce, Allreduce, Scan or Exscan of a Folder's values. They meet in
// pairs, so no rank holds more than two. Once a value can't be encoded or decoded, the
// reason travels in its place, to every rank whose result depends on it.
type fold struct {
	*team
	folder Folder
	err    error
}

// bindFold takes hold of the variable that the result is for.
func (c *Call) bindFold(recv any) error {
	if recv == nil {
		return nil
	}
	return c.recv.ForRecv(recv)
}

func (g *Group) fold(c *Call) error {
	if err := g.check(c); err != nil {
		return err
	}
	f := &fold{team: &g.all, folder: c.Folder}
	switch c.Kind {
	case Scan:
		f.scan(0)
	case Exscan:
		f.pass(f.within(f.me+1, 0), f.within(f.me-1, 0), f.replace)
		f.scan(1)
	default:
		f.reduce(c.Root, c.Kind == Allreduce)
	}
	return f.err
}

func (f *fold) reduce(root int, all bool) {
	tr := f.tree(root)
	for _, child := range slices.Backward(tr.children()) {
		f.pass(none, child.member, f.merge)
	}
	if f.pass(tr.parent, none, nil); all {
		f.pass(none, tr.parent, f.replace)
		for _, child := range tr.children() {
			f.pass(child.member, none, nil)
		}
	}
}

// scan leaves each member from first on with the values of those up to it.
func (f *fold) scan(first int) {
	for d := 1; d < f.size && f.me >= first; d *= 2 {
		f.pass(f.within(f.me+d, first), f.within(f.me-d, first), f.merge)
	}
}

func (f *fold) within(member, first int) int {
	if member < first || member >= f.size {
		return none
	}
	return member
}

func (f *fold) merge(data []byte, source int) {
	if err := f.folder.Merge(data, source < f.me); err != nil {
		f.err = fmt.Errorf("rank %d could not combine the values: %w", f.me, err)
	}
}

func (f *fold) replace(data []byte, _ int) { f.folder.Replace(data) }

// pass sends this member's value to dest, while it receives source's for use. Either may be none.
func (f *fold) pass(dest, source int, use func(data []byte, source int)) {
	var out []byte
	mine := header{tag: tagData}
	if dest != none && f.err == nil {
		var err error
		if out, err = f.folder.Bytes(); err != nil {
			f.err = fmt.Errorf("rank %d could not send the combined value: %w", f.me, err)
		}
	}
	if dest != none && f.err != nil {
		out, mine.tag = []byte(f.err.Error()), tagDisagree
	}
	if mine.length = len(out); dest == none && source == none {
		return
	}
	_, theirs := f.g.exchange(nil, dest, mine, nil, source)
	defer f.g.releaseScratch()
	in := f.g.scratch(theirs.length)
	f.exchange(out, dest, in, source)
	switch {
	case source == none || f.err != nil || f.g.failure != nil:
	case theirs.tag == tagDisagree:
		f.err = &failure{string(in), []error{errs.ErrBuffer}}
	default:
		use(in, source)
	}
}
