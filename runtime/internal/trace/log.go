package trace

import (
	"sync"
	"time"
)

const (
	// flushTime is how long an event may stay in the buffer, and flushSize how many bytes may.
	flushTime = 50 * time.Millisecond
	flushSize = 256 << 10
	// longCall is the time after which a call's beginning is written without its end.
	longCall = time.Second
	// A call writes its own event at once, where no crash can lose it, as long as that takes
	// no more than one part in eagerShare of the time. The rank may save up to maxCredit.
	eagerShare = 200
	maxCredit  = int64(2 * time.Millisecond)
)

// A log takes a rank's events to the trace.
type log struct {
	formatter // guarded by the recorder's mutex, as are the next two fields
	credit    int64
	creditAt  int64

	r      *Recorder
	direct bool // this rank has the file

	flushing sync.Mutex
	spare    []byte
	ended    bool
}

func (r *Recorder) openLog() *log {
	if r.rank != 0 && !r.remote(r.rank) {
		r.file = join(r.File, header(r.job), r.Show)
	}
	l := &log{r: r, direct: r.file != nil, credit: maxCredit, formatter: newFormatter(r.rank, r.job.Size())}
	l.process()
	l.flush()
	return l
}

// run flushes the log until the recorder is closed.
func (l *log) run() {
	ticks, failed, long := time.Tick(flushTime), l.r.engine.Failed(), longCall
	for {
		select {
		case <-l.r.stopped:
			return
		case <-ticks:
		case <-failed: // the launcher is about to kill the rank
			failed, long = nil, 0
		}
		l.r.showOpenCalls(long)
		l.flush()
	}
}

// unlockAndPace releases the recorder's mutex at the end of a call, and flushes if that is
// due or cheap. So a rank that outruns the disk waits for it, and nothing is dropped.
func (l *log) unlockAndPace(now int64) {
	l.credit, l.creditAt = min(l.credit+(now-l.creditAt)/eagerShare, maxCredit), now
	full, eager := len(l.buffer) >= flushSize, l.direct && l.credit > 0 && len(l.buffer) > 0
	l.r.mu.Unlock()
	if !full && !eager {
		return
	}
	if l.flush(); !full {
		l.r.mu.Lock()
		l.credit = max(l.credit-(l.r.clock.now()-now), -maxCredit)
		l.r.mu.Unlock()
	}
}

func (l *log) flush() {
	l.flushing.Lock()
	defer l.flushing.Unlock()
	l.r.mu.Lock()
	events := l.buffer
	l.buffer, l.spare = l.spare[:0], events
	l.r.mu.Unlock()
	switch {
	case l.ended || len(events) == 0:
	case l.direct:
		l.ended = !l.r.file.append(events)
	default:
		l.ended = !l.r.relay(events)
	}
}
