// Package abort picks one rank to end a job under another launcher than mpigo.
//
// Those launchers show what every rank prints, and a thousand copies of one error would bury it.
// So a rank that wants to abort first claims that right. Claims go up a tree of the ranks, rank 0
// grants the first, and the grant comes down to all. A rank that gets no answer goes ahead.
package abort

import (
	"encoding/binary"
	"os"
	"sync"
	"time"

	"github.com/mpivet/mpivet/internal/control"
	"github.com/mpivet/mpivet/runtime/internal/engine"
	"github.com/mpivet/mpivet/runtime/internal/launch"
)

// An Election is one rank's part in the choice.
type Election struct {
	engine  *engine.Engine
	job     *launch.Job
	claimed sync.Once
	decided chan struct{} // closed once winner is set
	winner  int
}

type message struct {
	Granted    bool
	Rank, Code int32
}

const (
	fanOut = 32
	// patience is how long a rank waits for an answer, which a stopped or dead rank would hold up.
	patience = 500 * time.Millisecond
)

// Join has the rank take part. It returns nil under a launcher that needs no election.
func Join(e *engine.Engine) *Election {
	if launcher := e.Job().Launcher(); launcher != launch.PMI && launcher != launch.PMIx {
		return nil
	}
	el := &Election{engine: e, job: e.Job(), decided: make(chan struct{})}
	e.OnControl(engine.Aborting, func(data []byte) {
		var m message
		if _, err := binary.Decode(data, binary.LittleEndian, &m); err == nil {
			go el.handle(m)
		}
	})
	return el
}

// Claim returns when this rank should abort. Unless it is the first to
// ask, the launcher usually ends the process before that. el may be nil.
func (el *Election) Claim(code int) {
	if el == nil {
		return
	}
	go el.handle(message{Rank: int32(el.job.Rank()), Code: int32(code)}) // a panic may have left the engine locked
	select {
	case <-el.decided:
		if el.winner != el.job.Rank() {
			time.Sleep(launch.AbortPatience)
		}
	case <-time.After(patience):
	}
}

func (el *Election) handle(m message) {
	if m.Granted {
		el.grant(m)
		return
	}
	el.claimed.Do(func() {
		if rank := el.job.Rank(); rank > 0 {
			el.send((rank-1)/fanOut, m)
		} else {
			el.grant(message{true, m.Rank, m.Code})
		}
	})
}

func (el *Election) grant(m message) {
	rank := el.job.Rank()
	for child := rank*fanOut + 1; child <= (rank+1)*fanOut && child < el.job.Size(); child++ {
		el.send(child, m)
	}
	el.winner = int(m.Rank)
	close(el.decided)
	if el.winner != rank && el.job.FollowAbort(int(m.Code)) {
		time.Sleep(launch.OutputDelay) // as the winner does, so that nobody sees a peer vanish first
		os.Exit(control.FailureCode(int(m.Code)))
	}
}

func (el *Election) send(rank int, m message) {
	data, _ := binary.Append(nil, binary.LittleEndian, m)
	el.engine.SendControl(rank, engine.Aborting, data)
}
