package watch

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/goroutines"
	"github.com/mpivet/mpivet/runtime/internal/stall"
)

// state describes this rank. The ranks of an in-process job get their census later, all at once.
func (w *Watcher) state(thorough bool) stall.State {
	states := make([]stall.State, 1)
	w.engine.Inspect(func(s engine.Snapshot) { states[0] = w.describe(s) })
	states[0].Rank, states[0].Main = w.job.Rank(), w.main
	if !w.job.InProcess() {
		w.addCensus(states, thorough)
	}
	return states[0]
}

func (w *Watcher) addSharedCensus(states []stall.State, thorough bool) {
	if w.job.InProcess() {
		w.addCensus(states, thorough)
	}
}

func (w *Watcher) addCensus(states []stall.State, thorough bool) {
	request := goroutines.Request{Parked: engine.ParkFunction, Thorough: thorough}
	for _, s := range states {
		request.Mains = append(request.Mains, s.Main)
	}
	for i, census := range w.Test.Count(request) {
		states[i].Others = census
	}
}

// An inspection gathers a picture that the user has asked for, or that a wave has failed to bring.
// The ranks answer rank 0 directly, so that one that is stopped hides no other.
type inspection struct {
	wanted   bool // by the user
	states   map[int]stall.State
	deadline <-chan time.Time
}

// inspectionTime is how long rank 0 waits for answers.
const inspectionTime = 2 * time.Second

func (w *Watcher) inspectAll() {
	for rank := 1; rank < w.job.Size(); rank++ {
		w.send(rank, message{Kind: inspect})
	}
	w.collectInspection([]stall.State{w.state(false)})
}

func (w *Watcher) answerInspection() {
	states := []stall.State{w.state(false)}
	if w.job.Rank() == 0 {
		w.collectInspection(states)
	} else {
		w.send(0, message{Kind: wanted, States: states})
	}
}

func (w *Watcher) collectInspection(states []stall.State) {
	if w.inspection.states == nil {
		w.inspection.states, w.inspection.deadline = map[int]stall.State{}, time.After(inspectionTime)
	}
	for _, s := range states {
		w.inspection.states[s.Rank] = s
	}
	if len(w.inspection.states) == w.job.Size() {
		w.showInspection()
	}
}

func (w *Watcher) showInspection() {
	states, asked := slices.Collect(maps.Values(w.inspection.states)), w.inspection.wanted
	w.inspection = inspection{}
	w.addSharedCensus(states, false)
	switch picture := stall.Draw(w.job.Size(), states).WithAges(); {
	case asked:
		w.show(&report{text: fmt.Sprintf("mpi: what each rank is doing\n%v", picture), picture: picture})
	case w.wave.pending > 0 && time.Since(w.wave.began) > minSilence && len(states) < w.job.Size():
		w.show(&report{text: fmt.Sprintf("%s: a rank has not answered for %s\n%v%s", stillWaiting, stall.FormatAge(time.Since(w.wave.began)), picture, goesOn), picture: picture})
	}
}
