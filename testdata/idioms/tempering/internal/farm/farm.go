package farm

import (
	"log/slog"
	"time"

	"github.com/mpivet/mpivet/runtime/mpi"

	"tempering/internal/study"
)

// What a leader tells the manager.
const (
	tagReady = iota + 10
	tagProgress
	tagResult // and ready for more
)

// What the manager answers.
const (
	tagTask = iota + 20
	tagStop
)

// An Evaluator runs on all ranks of a team. The leader's result is the one that counts.
type Evaluator func(team *mpi.Comm, task study.Task, progress func(done float64) error) (study.Result, error)

// A note is news of a running task.
type note struct {
	Task int
	Done float64
}

// Run evaluates all tasks. All ranks call it, and the manager gets the results.
func Run(l *Layout, tasks []study.Task, eval Evaluator, log *slog.Logger) ([]study.Result, error) {
	switch {
	case l.world.Size() == 1:
		var results []study.Result
		for _, task := range tasks {
			r, err := l.timed(eval, task, nil)
			if err != nil {
				return nil, err
			}
			results = append(results, r)
		}
		return results, nil
	case l.IsManager():
		return newDealer(l.office, tasks, log).serve()
	case l.office != nil:
		return nil, l.lead(eval)
	default:
		return nil, l.follow(eval)
	}
}

func (l *Layout) timed(eval Evaluator, task study.Task, progress func(float64) error) (study.Result, error) {
	defer func(start time.Time) {
		l.busy += time.Since(start)
		l.tasks++
	}(time.Now())
	return eval(l.team, task, progress)
}
