package deadlock

import (
	"fmt"
	"slices"

	"github.com/mpivet/mpivet/analyzers/internal/calls"
	"github.com/mpivet/mpivet/analyzers/internal/census"
	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// check finds messages that never complete.
type check struct {
	model.Deaf
	census   census.Census
	hung     map[uint64]bool // the plans under which some message was never matched
	doubtful map[uint64]bool // the calls at which the job has hung after a doubtful guess led there
	counts   counts
	races    []race
	late     *lateReceive                     // of the job's first hang
	senders  map[uint64]uint64                // the ranks that each receive from AnySource has heard from
	filledBy map[*value.Object]*model.Request // the last receive into each
}

func (c *check) Started(j *model.Job) {
	*c = check{census: c.census, hung: c.hung, doubtful: map[uint64]bool{}, counts: counts{map[count]bool{}, map[count]uint64{}}, senders: map[uint64]uint64{}, filledBy: map[*value.Object]*model.Request{}}
	c.census.Start(j)
}

// Stuck holds the witness back, since a skipped collective may be its cause.
func (c *check) Stuck(q *model.Request) {
	j := q.Comm.Owner.Job
	c.hung[j.Replay.ID] = true
	c.census.Block(q)
	switch chain, ok := witness(q); {
	case !ok:
	case j.PairedFor(chain...) && !c.doubtful[q.At.Site], c.countsDespiteGuesses(chain):
		j.Replay.Hung = true
		j.Hold(c.describeHang(chain))
	case j.Replay.OwnGuesses() != nil && slices.ContainsFunc(chain, func(q *model.Request) bool { return q.Entry != nil && q.Entry.Guessed }):
		j.Replay.Hung = true // whether ranks can part there is for the check of collectives to say
	case q.Guessed:
		c.doubtful[q.At.Site] = true // the next step repeats it from what was guessed now
	}
}

func (c *check) Rejected(t model.Thread, r model.Rejection) {
	if r.WrongType {
		return
	}
	send, recv := r.Send, r.Recv
	from, to := send.Comm.Owner.Proc.ID, recv.Comm.Owner.Proc.ID
	problem := fmt.Sprintf("rank %d sends %d elements at %s, but rank %d has room for %d at %s", from, r.Sent, supplied(send, calls.Send), to, r.Room, supplied(recv, calls.Recv))
	if r.Sent == 0 {
		problem = fmt.Sprintf("rank %d sends more elements at %s than rank %d has room for at %s", from, supplied(send, calls.Send), to, supplied(recv, calls.Recv))
	}
	f := finding.Fault{Check: name, At: recv.At, Keys: []*code.Place{recv.At, send.At}, AnySize: true, Lengths: []int64{r.Sent}, Message: fmt.Sprintf(
		"with %d ranks, %s, so %s fails with ErrTruncated; make the lengths agree, or receive through a pointer to a slice",
		t.Size, problem, recv.Call.Name)}
	f.Note(send.At, "the message is sent here")
	t.Report(f)
}
