package mpigo

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"github.com/mpivet/mpivet/internal/control"
)

// A failure is a reason to end the job.
type failure struct {
	rank    *rank // nil if mpigo itself ends the job
	aborted bool
	code    int
	what    string // how the rank ended, or why it or mpigo ends the job
}

const beforeJoining = " before joining the job"

// maxNotice keeps a notice within what a pipe holds, so that sending it never blocks.
const maxNotice = 2000

func (j *job) exited(r *rank, state *os.ProcessState) {
	r.exited = true
	j.running--
	f := &failure{rank: r, code: state.ExitCode(), what: fmt.Sprint("exited with code ", state.ExitCode())}
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		sig := status.Signal()
		f.code, f.what = signalCode(sig), fmt.Sprintf("was killed by signal %d (%v)", sig, sig)
	}
	debugged := j.debugger.runs(r.number) && (r.joined || f.code == 0) // the code is only delve's
	switch {
	case r.finalized && (f.code == 0 || debugged):
		return
	case debugged:
		f.code, f.what = exitFailure, "ended in its debugger without calling Finalize"
	case f.code == 0 && !j.isMPI:
		if j.early == nil {
			j.early = r
		}
		return
	case r.finalized:
		f.what += " after Finalize"
	case !r.joined && j.isMPI:
		f.what += beforeJoining
	case f.code == 0:
		f.what += " without calling Finalize"
	}
	j.fail(f)
}

func signalCode(sig os.Signal) int { return 128 + int(sig.(syscall.Signal)) }

// fail records a failure. The first one starts the countdown to killing the ranks.
func (j *job) fail(f *failure) {
	if j.killed {
		return
	}
	if f.rank != nil && f.rank.failure == nil {
		f.rank.failure = f
	}
	switch {
	case j.first == nil:
		j.first = f
		j.windDown(f)
	case j.inGrace && j.sequel == nil && f.rank != nil && (f.aborted || f.code != 0 && f.code != j.first.code):
		j.sequel = f
	}
}

// cause returns the failure that came first in truth. A rank can react to a peer's death
// before mpigo hears of it, so cause follows each rank to the peer that it saw vanish.
// The result is final unless that peer has yet to fail.
func (j *job) cause() (f *failure, final bool) {
	f = j.first
	for range j.ranks {
		if f.rank == nil || f.rank.lost == nil {
			return f, true
		}
		if f.rank.lost.failure == nil {
			return f, f.rank.lost.exited
		}
		f = f.rank.lost.failure
	}
	return j.first, true // ranks blame each other in a circle
}

// announceEnd tells the ranks why the job ends, once that is known.
func (j *job) announceEnd() {
	if j.first == nil || j.announced || j.drawing {
		return
	}
	f, final := j.cause()
	if !final {
		return
	}
	j.announced = true
	if f.rank != nil && f.rank.finalized {
		return // the others need nothing more of it, and may be completing their own Finalize
	}
	notice := control.Message{Kind: control.Abort, Rank: -1, Code: control.FailureCode(f.code)}
	notice.Value = []byte(strings.ToValidUTF8(f.what[:min(len(f.what), maxNotice)], ""))
	if f.rank != nil {
		notice.Rank = f.rank.number
		if !f.aborted {
			notice.Kind = control.RankEnded
		}
	}
	for _, r := range j.ranks {
		r.send(notice)
	}
}

// report says why the job failed, if it did, and returns mpigo's exit code.
func (j *job) report() (string, int) {
	if j.first == nil {
		if j.stdout.err != nil {
			return fmt.Sprint("lost output: ", j.stdout.err), exitFailure
		}
		return "", 0
	}
	f, _ := j.cause()
	text := f.describe()
	if j.sequel != nil {
		text += "\n  after the signal, " + j.sequel.describe()
	}
	return text, j.exitCode()
}

func (f *failure) describe() string {
	text := strings.TrimRight(f.what, "\n")
	switch {
	case f.aborted:
		text = strings.TrimSuffix(fmt.Sprintf("rank %d aborted the job with exit code %d: %s", f.rank.number, f.code, text), ": ")
	case f.rank != nil:
		text = fmt.Sprintf("rank %d %s", f.rank.number, text)
	}
	// The last lines before a deadlock's abort are its picture, which the user has just seen.
	if f.rank != nil && !strings.Contains(f.what, "mpi: deadlock: ") {
		if lines := f.rank.stderr.lastLines(); len(lines) > 0 {
			text += "\n  the last lines of its standard error:\n    " + strings.Join(lines, "\n    ")
		}
	}
	return text
}

// exitCode returns that of a job that has failed.
func (j *job) exitCode() int {
	f, _ := j.cause()
	return control.FailureCode(f.code)
}
