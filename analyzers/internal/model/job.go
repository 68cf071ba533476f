package model

import (
	"maps"
	"math"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/hunch"
	"github.com/mpivet/mpivet/analyzers/internal/ident"
	"github.com/mpivet/mpivet/analyzers/internal/interp"
	"github.com/mpivet/mpivet/analyzers/internal/memory"
	"github.com/mpivet/mpivet/analyzers/internal/reach"
	"github.com/mpivet/mpivet/analyzers/internal/reduction"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A Monitor holds what the jobs of one package share.
type Monitor struct {
	*reach.Index
	Ledger    *finding.Ledger
	observers []Observer
	muted     map[uint64]bool // blocks whose collectives have been reported
	calls     map[callSite]string
	// Progress grows whenever a job reaches or checks a call for the first time.
	Progress int
}

// NewMonitor returns a monitor whose observers report to the ledger.
func NewMonitor(p *code.Program, l *finding.Ledger, observers []Observer) *Monitor {
	return &Monitor{Ledger: l, observers: observers, muted: map[uint64]bool{}, calls: map[callSite]string{}, Index: reach.NewIndex(p)}
}

// A Job is the state of the runtime in one run.
type Job struct {
	*Monitor
	Replay *interp.Run
	Ranks  []*Rank

	groups    map[uint64]*Group
	windows   map[*Member]*Window
	groupList []*Group
	stirred   map[*Group]bool // that have had messages since the ranks were last in step
	primary   uint64          // the unknown communicator that stands for the world in a library
	Mismatch  *Mismatch
	// Doubtful holds the faults that might be due to the values that replay has picked for settings.
	Doubtful []finding.Fault
	// Excused says that a fault has not counted, because the settings are odd.
	Excused       bool
	topics        map[*code.Func][]topic // of the messages of each function and its callees
	ways          map[receiveWay]bool
	checked       map[uint64]bool        // whether it has checked a call each time, by its stack
	unmeasured    map[uint64]bool        // the collectives whose length it has not known, by their stack
	winners       map[uint64]value.Value // the highest rank that a result of MinLoc or MaxLoc may be
	reduced       map[uint64]*Group      // the first team to reduce to a result, by that and its moment
	replicas      map[uint64]bool        // the splits whose teams hold copies of the same data
	held          []provisional
	unsettled     bool // some call has not been checked, or has not been matched
	adrift        bool // replay has let go of a message that nothing had matched
	hungInMessage bool
	sent, asked   bool // some rank has sent, or has received
}

// A Rank is the state of the runtime in one process.
type Rank struct {
	*Job
	windowState
	Proc      *interp.Process
	env       *Env
	joined    uint64     // jobs so far
	Pending   []*Request // that the program has yet to complete
	launched  int
	waits     int
	Log       []*Entry         // its collectives
	MutedAt   int              // 1 plus the length of the log at the last muted collective
	comms     map[uint64]*Comm // behind unknown values
	Freed     map[*value.Object]*Event
	Exchanges []*Exchange
	// FreedUnknown says that it has freed an exchange which may be any that replay has lost.
	FreedUnknown bool
	selves       uint64    // communicators from Self
	Talked       bool      // it has sent or received, other than as a client of itself
	files        []*Member // that it has opened
}

// A Thread is a goroutine together with its rank.
type Thread struct {
	*interp.Thread
	*Rank
}

// NewJob makes a job the host of a run.
func (m *Monitor) NewJob(r *interp.Run) *Job {
	j := &Job{Monitor: m, Replay: r, groups: map[uint64]*Group{}, checked: map[uint64]bool{}, unmeasured: map[uint64]bool{}, topics: map[*code.Func][]topic{},
		reduced: map[uint64]*Group{}, replicas: map[uint64]bool{},
		winners: map[uint64]value.Value{}, ways: map[receiveWay]bool{}, stirred: map[*Group]bool{}, windows: map[*Member]*Window{}}
	for _, p := range r.Procs {
		j.Ranks = append(j.Ranks, &Rank{Job: j, Proc: p, comms: map[uint64]*Comm{}, Freed: map[*value.Object]*Event{}})
	}
	r.Host = host{j}
	return j
}

func (j *Job) on(t *interp.Thread) Thread { return Thread{t, j.Ranks[t.ID]} }

// Play runs the job, and tells the observers what happens.
func (j *Job) Play() {
	for _, o := range j.observers {
		o.Started(j)
	}
	j.Replay.Execute(j.conclude)
}

// Returned notes that an entry has returned, after which its caller holds the values.
func (j *Job) Returned(from *interp.Thread, held []value.Value) {
	t := j.on(from)
	if t.Whole {
		t.endProcess()
		return
	}
	reachable := t.Reachable(held...)
	for _, o := range j.observers {
		o.Leaving(t, reachable)
	}
}

// Explored notes that an entry has been run in all the ways that came up.
func (m *Monitor) Explored(entry *code.Func, whollyExplored bool) {
	for _, o := range m.observers {
		o.Explored(entry, whollyExplored)
	}
}

// Mute takes the collectives below a block out of later runs, and runs the plan again to see what lies beyond them.
func (j *Job) Mute(fn *code.Func, block int32) {
	key := ident.Mix(fn.ID, uint64(block))
	j.Replay.Again = j.Replay.Again || !j.muted[key]
	j.muted[key] = true
}

// Variable returns what a variable of the runtime holds.
func Variable(qualified string) (value.Value, bool) {
	path, name := code.SplitName(qualified)
	if name == "InPlace" {
		return value.Handle(ident.Text(qualified), inPlace{}), path == calls.Runtime
	}
	return value.Handle(ident.Text(qualified), &reduction.Op{Name: name}), path == calls.Runtime
}

// A host is a job as the interpreter sees it.
type host struct{ *Job }

func (h host) Call(t *interp.Thread, c *interp.Invocation) value.Value {
	return h.on(t).runtimeCall(&RuntimeCall{c, c.Hosted.(*calls.Call)})
}

func (h host) Accessed(t *interp.Thread, r value.Region, u interp.Use) {
	for _, o := range h.observers {
		o.Accessed(h.on(t), r, u)
	}
}

func (h host) Harmless(t *interp.Thread, r value.Region, u interp.Use) bool {
	o, others := r.Object(), r.Object().Watchers
	for _, q := range h.Ranks[t.ID].Pending {
		borrows := false
		for b, receives := range q.Borrowed {
			if b.Object() == o && (u.Writes || receives) && !r.Avoids(b.Region) {
				return false
			}
			borrows = borrows || b.Object() == o
		}
		others -= int(value.Bool(borrows).N)
	}
	return others == 0
}

func (h host) Resliced(t *interp.Thread, s *value.Slice, length value.Value) {
	for _, o := range h.observers {
		o.Resliced(h.on(t), s, length)
	}
}

func (h host) Guessing(t *interp.Thread, next *hunch.Hunch) {
	for _, o := range h.observers {
		o.Guessing(h.on(t), next)
	}
}

func (h host) Returning(t *interp.Thread, at *code.Place, result value.Value) {
	for _, o := range h.observers {
		o.Returned(h.on(t), at, result)
	}
}

func (h host) Exiting(t *interp.Thread) { h.on(t).endProcess() }

func (h host) Obligations(k *interp.Process) (open, ever int) {
	return len(h.Ranks[k.ID].Pending), h.Ranks[k.ID].launched
}

func (h host) Abandon(t *interp.Thread, n int) {
	h.adrift = h.adrift || slices.ContainsFunc(h.Ranks[t.ID].Pending, func(q *Request) bool { return q.serial < n && !q.done && q.Entry == nil })
	h.on(t).forgetRequests(func(q *Request) bool { return q.serial < n })
	if n == math.MaxInt {
		h.on(t).forgetWindows()
	}
}

func (h host) Stuck() bool { return h.unstick() }

func (h host) Shared(r memory.Resource) bool {
	cm, ok := r.(*Comm)
	return ok && cm.Freed == nil && !cm.Left() && len(cm.Members) == len(h.Ranks)
}

// LeftNoTrace reports whether each rank has returned from the job's entry with nothing under way,
// and with its communicators and the program's variables as they were.
func (j *Job) LeftNoTrace() bool {
	return j.Replay.Loose == "" && !j.unsettled && !slices.ContainsFunc(j.Ranks, func(k *Rank) bool {
		freed := slices.ContainsFunc(slices.Collect(maps.Values(k.comms)), func(cm *Comm) bool { return cm.Freed != nil || cm.alias })
		return !k.Proc.Finished || len(k.Pending) > 0 || len(k.Proc.Threads) > 1 || k.env != nil || freed || k.Proc.WroteOutside()
	})
}
