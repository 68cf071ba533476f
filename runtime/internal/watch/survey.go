package watch

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// crowd is the number of goroutines above which a rank that is in no blocking call
// is taken to be at work, since a dump of so many would slow that work.
const crowd = 1000

// state describes this rank. The ranks of an in-process job get their census later, all at once.
func (w *Watcher) state(onDemand bool) stall.State {
	var state stall.State
	w.engine.Inspect(func(s engine.Snapshot) { state = w.describe(s) })
	state.Rank = w.job.Rank()
	if !w.job.InProcess() && (onDemand || len(state.Waits) > 0 || runtime.NumGoroutine() < crowd) {
		state.Others = w.Test.Count(engine.ParkFunction)
	}
	return state
}

func (w *Watcher) addSharedCensus(states []stall.State) {
	if w.job.InProcess() {
		census := w.Test.Count(engine.ParkFunction)
		for i := range states {
			states[i].Others = census
		}
	}
}

// An inspection gathers the picture that the user has asked for. The ranks answer
// rank 0 directly, so that one that is stopped hides no other.
type inspection struct {
	states   map[int]stall.State
	deadline <-chan time.Time
}

// inspectionTime is how long rank 0 waits for answers.
const inspectionTime = 2 * time.Second

func (w *Watcher) answerInspection() {
	states := []stall.State{w.state(true)}
	if w.job.Rank() == 0 {
		w.collectInspection(states)
	} else {
		w.send(0, message{Kind: inspected, States: states})
	}
}

func (w *Watcher) collectInspection(states []stall.State) {
	if w.inspection.states == nil {
		w.inspection = inspection{map[int]stall.State{}, time.After(inspectionTime)}
	}
	for _, s := range states {
		w.inspection.states[s.Rank] = s
	}
	if len(w.inspection.states) == w.job.Size() {
		w.showInspection()
	}
}

func (w *Watcher) showInspection() {
	states := slices.Collect(maps.Values(w.inspection.states))
	w.inspection = inspection{}
	w.addSharedCensus(states)
	w.Report(fmt.Sprintf("mpi: what each rank is doing\n%v", stall.Draw(w.job.Size(), states)), false)
}
