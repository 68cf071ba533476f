package farm

import (
	"fmt"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tempering/internal/study"
)

// An order is what a leader passes on to its team.
type order struct {
	Stop bool
	Task study.Task
}

func (l *Layout) lead(eval Evaluator) error {
	if err := l.office.Send(l.team.Size(), manager, tagReady); err != nil {
		return err
	}
	for {
		var o order
		st, err := l.office.Recv(&o.Task, manager, mpi.AnyTag)
		if err != nil {
			return err
		}
		o.Stop = st.Tag == tagStop
		if err := l.team.Bcast(&o, leader); err != nil {
			return err
		}
		if o.Stop {
			return nil
		}

		news := &reporter{office: l.office, note: note{Task: o.Task.ID}}
		result, err := l.timed(eval, o.Task, news.post)
		if flushErr := news.flush(); err == nil {
			err = flushErr
		}
		if err != nil {
			return fmt.Errorf("task %d: %w", o.Task.ID, err)
		}
		if err := l.office.Send(result, manager, tagResult); err != nil {
			return err
		}
	}
}

func (l *Layout) follow(eval Evaluator) error {
	for {
		var o order
		if err := l.team.Bcast(&o, leader); err != nil {
			return err
		}
		if o.Stop {
			return nil
		}
		if _, err := l.timed(eval, o.Task, nil); err != nil {
			return fmt.Errorf("task %d: %w", o.Task.ID, err)
		}
	}
}

// A reporter sends notes without holding up the team. While one is under way, it drops the next.
type reporter struct {
	office  *mpi.Comm
	note    note
	pending *mpi.Request
}

func (r *reporter) post(done float64) error {
	if r.pending != nil {
		if _, sent, err := r.pending.Test(); err != nil || !sent {
			return err
		}
	}
	r.note.Done = done
	r.pending = r.office.Isend(&r.note, manager, tagProgress)
	return nil
}

func (r *reporter) flush() error {
	_, err := r.pending.Wait()
	r.pending = nil
	return err
}
