package mpigo

import (
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/mpivet/mpivet/internal/ranks"
)

const (
	// defaultGrace is how long ranks have to end after a signal, as under Slurm and Kubernetes.
	defaultGrace = 30 * time.Second
	// After a failure, unless -grace is given, a rank has hearingTime to make an MPI call that tells
	// it so, and flushTime in all to end. These are short because someone waits for the report.
	hearingTime = time.Second
	flushTime   = 5 * time.Second
	// pictureTime is how long ranks have to show their state when the timeout passes.
	pictureTime = 500 * time.Millisecond
	// stallTime is how long a reader may take nothing before the output of a job that is out of time is dropped.
	stallTime = time.Second
)

// windDown gives the ranks of a failed job their time to save what they can.
func (j *job) windDown(cause *failure) {
	hearing, limit := hearingTime, flushTime
	if j.options.graceGiven {
		limit = j.options.grace
		if hearing = limit / 2; cause.rank == nil { // the job has had its time
			hearing = min(hearing, hearingTime)
		}
	}
	j.alarms.set(hearing, func() {
		j.pass(syscall.SIGTERM, func(r *rank) bool { return !r.told && !r.finalized })
	})
	j.alarms.set(limit, j.kill)
}

func (j *job) signalled(sig os.Signal) {
	everyone := func(*rank) bool { return true }
	switch {
	case sig == quit:
		j.showState()
	case j.group.control(sig):
	case slices.Contains(userSignals, sig):
		j.pass(sig, everyone)
	case j.first != nil && sig == os.Interrupt:
		j.outOfTime = true
		j.kill()
	case j.first != nil: // timeout(1) and schedulers repeat their signals, and mean no more by it
		j.pass(sig, everyone)
	default:
		j.first = &failure{code: signalCode(sig), what: fmt.Sprintf("ended the job on signal %d (%v)", sig, sig)}
		j.inGrace, j.announced = true, true // the signal is the ranks' notice, and they may want to save their work together
		if j.debugger != nil {
			j.kill() // a rank that is stopped can't react
		}
		j.pass(sig, everyone)
		j.alarms.set(j.options.grace, j.graceEnded)
	}
}

// pass sends a signal to the MPI programs of some ranks. It spares the scripts around them and their
// children, which they may need to save their work. Until all have joined, it can't tell those apart.
func (j *job) pass(sig os.Signal, wanted func(*rank) bool) {
	chosen := slices.DeleteFunc(slices.Clone(j.ranks), func(r *rank) bool { return r.exited || !wanted(r) })
	if len(chosen) == j.running && slices.ContainsFunc(chosen, func(r *rank) bool { return !r.joined }) {
		j.group.signal(sig)
		return
	}
	for _, r := range chosen {
		if !j.group.signalMember(r.program, sig) {
			r.process.Signal(sig)
		}
	}
}

func (j *job) graceEnded() {
	j.outOfTime = true
	if left := j.ranksWhere(func(r *rank) bool { return !r.exited }); left != nil && !j.killed {
		j.first.what += fmt.Sprintf(", and killed %s after %v (-grace)", ranks.Format(left), j.options.grace)
	}
	j.kill()
}

func (j *job) timedOut() {
	if j.outOfTime = true; j.first == nil && j.running > 0 {
		j.showState()
		j.drawing = true
		j.alarms.set(pictureTime, func() { j.drawing = false })
		j.fail(&failure{code: exitTimeout, what: fmt.Sprintf("the job timed out after %v (-timeout)", j.options.timeout)})
	}
}

func (j *job) kill() {
	j.killed = true
	j.group.kill()
	for _, r := range j.ranks {
		r.process.Kill() // in case it left the group
	}
}

// finish ends whatever the ranks left running, forwards their last output and reports. It waits for
// a reader that has stalled, such as a pager, unless the job has failed and is out of time.
func (j *job) finish(signals <-chan os.Signal) int {
	j.group.kill()
	for _, r := range j.ranks {
		for _, output := range r.outputs {
			output.finish()
		}
	}
	forwarded, reported := make(chan struct{}), make(chan int, 1)
	go func() {
		j.forwarding.Wait()
		close(forwarded)
	}()
	report := func() {
		forwarded = nil
		text, code := j.report()
		go func() {
			if text != "" {
				j.stderr.say("%s", text)
			}
			reported <- code
		}()
	}
	for looks := time.Tick(stallTime / 10); ; {
		select {
		case <-forwarded:
			report()
		case code := <-reported:
			return code
		case <-j.alarms.due():
			j.alarms.ringFirst()
		case <-looks:
			switch {
			case !j.outOfTime || j.first == nil:
			case j.stderr.stalled():
				return j.exitCode()
			case j.stdout.stalled() && forwarded != nil:
				report()
			}
		case sig := <-signals:
			if j.group.isRequestToEnd(sig) {
				return signalCode(sig)
			}
		}
	}
}

// isRequestToEnd deals with a signal that comes while no rank runs.
func (g *group) isRequestToEnd(sig os.Signal) bool {
	return sig != quit && !slices.Contains(userSignals, sig) && !g.control(sig)
}
