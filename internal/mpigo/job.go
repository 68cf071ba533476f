package mpigo

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/mpivet/mpivet/internal/control"
	"github.com/mpivet/mpivet/internal/cores"
	"github.com/mpivet/mpivet/internal/ranks"
)

// A job is the ranks of one run and all that mpigo knows of them.
type job struct {
	options        *options
	program        *program
	group          *group
	stdout, stderr *sink
	keyboard       *os.File // rank 0's input, if mpigo's is a terminal
	forwarding     sync.WaitGroup
	events         chan event
	debugger       *debugger // nil without -debug
	cores          [][]int   // the physical cores, with -bind

	ranks   []*rank
	running int
	fenced  int
	isMPI   bool  // the program is known to use the runtime
	early   *rank // the first to exit with code 0 while that was unknown

	alarms    alarms
	first     *failure // the first that mpigo heard of, which may be a reaction to another
	inGrace   bool     // that is a signal
	sequel    *failure // the first since the signal, such as that of a checkpoint
	drawing   bool     // the notice of a timeout waits for the ranks' picture
	announced bool
	outOfTime bool
	killed    bool
}

func newJob(o *options, p *program, g *group, d *debugger) *job {
	j := &job{options: o, program: p, group: g, debugger: d, events: make(chan event, 64)}
	if o.bind {
		j.cores = cores.Physical()
	}
	j.stdout, j.stderr = standardSinks()
	return j
}

// run runs the job to its end and returns mpigo's exit code.
func (j *job) run(signals <-chan os.Signal) int {
	if j.options.timeout > 0 {
		j.alarms.set(j.options.timeout, j.timedOut)
	}
	j.isMPI = j.program.usesRuntime()
	for number := range j.options.ranks {
		if err := j.start(number); err != nil {
			j.fail(&failure{code: exitFailure, what: fmt.Sprintf("can't start rank %d: %v", number, err)})
			j.kill()
			break
		}
	}
	if j.keyboard != nil {
		go forwardTerminal(j.keyboard)
	}
	var looks <-chan time.Time
	if j.debugger != nil {
		looks = time.Tick(debugTick)
	}
	for lastLook := time.Now(); j.running > 0; j.announceEnd() {
		select {
		case e := <-j.events:
			if e.state != nil {
				j.exited(e.rank, e.state)
			} else {
				j.serve(e.rank, e.message)
			}
		case sig := <-signals:
			j.signalled(sig)
		case <-j.alarms.due():
			j.alarms.ringFirst()
		case now := <-looks:
			j.followDebugger(now.Sub(lastLook))
			lastLook = now
		}
	}
	return j.finish(signals)
}

// serve handles a rank's request.
func (j *job) serve(r *rank, m control.Message) {
	var peer *rank
	if m.Rank >= 0 && m.Rank < len(j.ranks) {
		peer = j.ranks[m.Rank]
	}
	switch m.Kind {
	case control.Join:
		r.program = m.Code
		j.join(r)
	case control.Put:
		r.values[m.Key] = m.Value
	case control.Get:
		answer := control.Message{Kind: control.Answer}
		if peer != nil {
			answer.Value = peer.values[m.Key]
		}
		r.send(answer)
	case control.Fence:
		j.fence(r)
	case control.Withdraw:
		j.withdraw(r)
	case control.Lost:
		if r.lost == nil {
			r.lost = peer
		}
	case control.Told:
		r.told = true
	case control.Finalize:
		r.finalized = true
	case control.Abort:
		j.fail(&failure{rank: r, aborted: true, code: m.Code, what: string(m.Value)})
	}
}

func (j *job) join(r *rank) {
	if r.joined {
		j.fail(&failure{rank: r, code: exitFailure, what: "joined the job twice; a script may start only one MPI program"})
	}
	r.joined, j.isMPI = true, true
	r.send(control.Message{Kind: control.Answer})
	if j.early != nil {
		j.fail(&failure{rank: j.early, what: "exited with code 0" + beforeJoining})
	}
}

func (j *job) fence(r *rank) {
	r.fenced, r.waiting = true, true
	if j.fenced++; j.fenced < j.options.ranks {
		return
	}
	j.fenced = 0
	for _, r := range j.ranks {
		if r.waiting {
			r.send(control.Message{Kind: control.Answer})
		}
		r.fenced, r.waiting = false, false
	}
}

// withdraw answers a fence with the ranks that have not reached it. The rank stays counted
// as present, so that those who give up after it don't name it.
func (j *job) withdraw(r *rank) {
	if r.waiting {
		r.waiting = false
		absent := j.ranksWhere(func(r *rank) bool { return !r.fenced })
		r.send(control.Message{Kind: control.Answer, Value: control.EncodeRanks(absent)})
	}
}

func (j *job) ranksWhere(test func(*rank) bool) (numbers []int) {
	for _, r := range j.ranks {
		if test(r) {
			numbers = append(numbers, r.number)
		}
	}
	return numbers
}

// showState asks the ranks for their picture, and speaks for those that can't draw one.
func (j *job) showState() {
	var notes []string
	note := func(state string, test func(*rank) bool) {
		if list := j.ranksWhere(test); list != nil {
			notes = append(notes, ranks.Format(list)+": "+state)
		}
	}
	note("running, and not yet in mpi.Init", func(r *rank) bool { return !r.joined && !r.exited })
	note("in mpi.Init, waiting for the other ranks", func(r *rank) bool { return r.fenced && !r.exited })
	note("running after Finalize", func(r *rank) bool { return r.finalized && !r.exited })
	note("exited", func(r *rank) bool { return r.exited })
	j.forwarding.Go(func() {
		for _, text := range notes {
			j.stderr.say("%s", text)
		}
	})
	for _, r := range j.ranks {
		if r.joined && !r.fenced && !r.finalized {
			r.send(control.Message{Kind: control.ShowState})
		}
	}
}
