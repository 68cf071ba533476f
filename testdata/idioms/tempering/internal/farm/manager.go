package farm

import (
	"fmt"
	"log/slog"
	"slices"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tempering/internal/study"
)

type dealer struct {
	office  *mpi.Comm
	log     *slog.Logger
	queue   []study.Task
	working int // teams that have not been told to stop
	results []study.Result
}

func newDealer(office *mpi.Comm, tasks []study.Task, log *slog.Logger) *dealer {
	// The largest models go first, so that no team starts one when the others are nearly done.
	queue := slices.Clone(tasks)
	slices.SortStableFunc(queue, func(a, b study.Task) int { return b.Order - a.Order })
	return &dealer{office: office, log: log, queue: queue, working: office.Size() - 1}
}

func (d *dealer) serve() ([]study.Result, error) {
	for d.working > 0 {
		msg, st, err := d.office.Mprobe(mpi.AnySource, mpi.AnyTag)
		if err != nil {
			return nil, err
		}
		if err := d.handle(msg, st); err != nil {
			return nil, fmt.Errorf("team %d: %w", st.Source-1, err)
		}
	}
	return d.results, nil
}

func (d *dealer) handle(msg *mpi.Message, st mpi.Status) error {
	switch st.Tag {
	case tagProgress:
		var n note
		if _, err := msg.Recv(&n); err != nil {
			return err
		}
		d.log.Debug("progress", "task", n.Task, "done", n.Done)
		return nil
	case tagReady:
		var ranks int
		if _, err := msg.Recv(&ranks); err != nil {
			return err
		}
		d.log.Debug("team is ready", "team", st.Source-1, "ranks", ranks)
	default:
		var r study.Result
		if _, err := msg.Recv(&r); err != nil {
			return err
		}
		d.results = append(d.results, r)
	}
	return d.assign(st.Source)
}

func (d *dealer) assign(to int) error {
	if len(d.queue) == 0 {
		d.working--
		return d.office.Send(study.Task{}, to, tagStop)
	}
	task := d.queue[0]
	d.queue = d.queue[1:]
	return d.office.Send(task, to, tagTask)
}
