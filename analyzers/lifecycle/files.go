package lifecycle

import (
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/model"
)

// files follows the files from Create to their Close, without which their data never appears.
type files struct {
	created  map[*model.Rank][]file
	leaked   []file          // in this job, for sure
	settled  map[uint64]bool // the sites of Create whose file some run has closed, or may have
	suspects []suspect
}

type file struct {
	*model.Member
	at    *code.Place
	since hunch.Since
}

// A suspect is a fault only if no way through the entry closes the file.
type suspect struct {
	finding.Fault
	in *model.Job
}

func (fs *files) note(t model.Thread, e *model.Entry, m *model.Member) {
	if e.Call.Kind == calls.CreateFile {
		fs.created[t.Rank] = append(fs.created[t.Rank], file{m, e.At, t.Now()})
	}
}

func (fs *files) leave(t model.Thread, held map[memory.Resource]bool) {
	created := fs.created[t.Rank]
	delete(fs.created, t.Rank)
	if len(created) == 0 {
		return
	}
	kept := map[*model.Member]bool{}
	for resource := range held {
		if cm, ok := resource.(*model.Comm); ok {
			kept[cm.Member] = true
		}
	}
	unsure := t.Blind || t.Unsynced || !t.Whole && slices.ContainsFunc(t.Threads[1:], (*interp.Thread).Live)
	for _, f := range created {
		switch end := f.Freed; {
		case unsure || f.Lost || kept[f.Member] || isClosed(f.Member) || end != nil && !end.At.Deferred():
			fs.settled[f.at.Site] = true
		case end != nil:
			fault := unclosed(f, "is only ever discarded, so its data never appears; call Close after the last write")
			fault.Note(end.At, "the deferred Discard throws it away")
			fs.suspect(t, fault)
		case t.Sure(f.since):
			fs.leaked = append(fs.leaked, f)
		default:
			fs.suspect(t, leak(f))
		}
	}
}

// end leaves a Close that only some ranks reach to the check of collectives.
func (fs *files) end(j *model.Job) {
	for _, f := range fs.leaked {
		if !slices.ContainsFunc(f.Members, isClosed) {
			j.HoldUnlessAborted(leak(f))
		}
	}
}

func isClosed(m *model.Member) bool { return m.Freed != nil && m.Freed.By.Kind == calls.CloseFile }

func (fs *files) suspect(t model.Thread, f finding.Fault) {
	if !slices.ContainsFunc(fs.suspects, func(s suspect) bool { return s.At.Site == f.At.Site }) {
		fs.suspects = append(fs.suspects, suspect{f, t.Job})
	}
}

func (fs *files) conclude(entry *code.Func, wholly bool) {
	for _, s := range fs.suspects {
		if wholly && !fs.settled[s.At.Site] && !s.in.Replay.Aborted && s.in.Mismatch == nil {
			s.Cause = entry.ID
			s.in.Report(s.Fault)
		}
	}
	fs.suspects = nil
}

func leak(f file) finding.Fault {
	return unclosed(f, "is not always closed, so its data never appears and Finalize fails; call Close on every rank and every path, or Discard")
}

func unclosed(f file, problem string) finding.Fault {
	return finding.Fault{Check: name, At: f.at, Keys: []*code.Place{f.at}, Message: "the file from this Create " + problem}
}
