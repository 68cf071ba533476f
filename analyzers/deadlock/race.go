package deadlock

import (
	"fmt"
	"math/bits"

	"github.com/mpivet/mpivet/analyzers/internal/code"
	"github.com/mpivet/mpivet/analyzers/internal/finding"
	"github.com/mpivet/mpivet/analyzers/internal/model"
	"github.com/mpivet/mpivet/analyzers/internal/value"
)

// A race is a size and its payload, each taken from whichever rank comes first.
type race struct{ size, payload *model.Request }

// wildcardOf returns the receive from AnySource that gave a value, or nil.
func wildcardOf(v value.Value) *model.Request {
	if v.Why == nil {
		return nil
	}
	q, _ := v.Why.Source.(*model.Request)
	return q
}

func (c *check) Posted(_ model.Thread, q *model.Request) {
	if q.FromAny() {
		c.noteRace(wildcardOf(q.Recv.Length), q)
	} else if q.Sending {
		c.counts.noteSend(q)
	}
}

func (c *check) Received(t model.Thread, q *model.Request) {
	if c.counts.checkRoom(t, q); q.FromAny() {
		c.senders[q.At.Site] |= 1 << q.Partner.Comm.Owner.Proc.ID
	}
	if o := q.Recv.Object(); o != nil {
		c.filledBy[o] = q
	}
}

func (c *check) Resliced(t model.Thread, s *value.Slice, length value.Value) {
	size, payload := wildcardOf(length), c.filledBy[s.Array.Obj]
	if size != nil && payload != nil && payload.FromAny() && t.Speculating == 0 && size.Recv.Object() != s.Array.Obj {
		c.noteRace(size, payload)
	}
}

func (c *check) noteRace(size, payload *model.Request) {
	if size != nil && size.At.Site != payload.At.Site && size.Comm.Member == payload.Comm.Member {
		c.races = append(c.races, race{size, payload})
	}
}

func (c *check) Ended(j *model.Job) {
	for _, r := range c.races {
		// A tag that depends on the first message, or a rank that waits its turn, keeps senders apart.
		if bits.OnesCount64(c.senders[r.size.At.Site]) < 2 || r.payload.Tag.Why != nil {
			continue
		}
		f := finding.Fault{Check: name, At: r.payload.At, Keys: []*code.Place{r.payload.At, r.size.At}, Message: fmt.Sprintf(
			"with %d ranks, rank %d takes a size from AnySource at %s and then the payload from AnySource at %s, "+
				"so the two can come from different ranks; receive the payload from the Source in the first status",
			len(j.Ranks), r.size.Comm.Owner.Proc.ID, r.size.At, r.payload.At)}
		f.Note(r.size.At, "the size comes from here")
		j.Report(f)
	}
}
