package window

// A lockTable is the lock on one region, and lies in it. Whoever changes it holds its latch,
// and then tells the waiters that this concerns, so that no rank has to poll.
//
// Readers and writers take turns: a reader queues behind a writer that waits, and all
// readers follow each writer. That starves nobody, but a reader might wait for ever on a
// lock that is only shared. So one that has waited for a while may insist, and join.
type lockTable struct {
	*lockCounts
	entries []lockEntry // by rank
}

type lockCounts struct {
	latch
	writer         bool
	readers        int32
	waiting        int32
	waitingWriters int32
	version        uint64 // counts the changes
}

// A lockEntry is one rank's place in a lock.
type lockEntry struct {
	since                            uint64 // the version at which it began to wait
	ticket                           int32  // tells the rank's attempts apart
	waits, holds, exclusive, insists bool
}

// News is what a change to a lock means for those that wait.
type news struct {
	granted []claimant
	// Those that insist are told who holds the lock, for reports.
	told    []claimant
	holders []int32
	version uint64
}

type claimant struct {
	rank      int
	ticket    int32
	exclusive bool
}

// acquire gives a rank the lock and reports true, or makes it wait.
func (t lockTable) acquire(c claimant) bool {
	t.version++
	e := &t.entries[c.rank]
	*e = lockEntry{since: t.version, ticket: c.ticket, exclusive: c.exclusive}
	if t.writer || t.waitingWriters > 0 || c.exclusive && t.readers > 0 {
		t.setWaiting(e, true)
		return false
	}
	t.hold(e)
	return true
}

func (t lockTable) setWaiting(e *lockEntry, waits bool) {
	step := int32(-1)
	if e.waits = waits; waits {
		step = 1
	}
	if t.waiting += step; e.exclusive {
		t.waitingWriters += step
	}
}

func (t lockTable) hold(e *lockEntry) {
	if e.holds = true; e.exclusive {
		t.writer = true
	} else {
		t.readers++
	}
}

// insist notes that a rank has waited long.
func (t lockTable) insist(rank int, ticket int32) (n news) {
	if e := &t.entries[rank]; e.waits && e.ticket == ticket {
		if e.insists = true; !e.exclusive && !t.writer {
			t.grant(rank, &n)
		}
		t.report(&n)
	}
	return n
}

// release ends a rank's hold on the lock, or its wait.
func (t lockTable) release(rank int) (n news) {
	e := &t.entries[rank]
	wrote := e.holds && e.exclusive
	switch {
	case e.waits:
		t.setWaiting(e, false)
	case wrote:
		t.writer = false
	case e.holds:
		t.readers--
	}
	if *e = (lockEntry{}); t.waiting == 0 {
		return n
	}
	first := -1
	for rank, e := range t.entries {
		switch {
		case !e.waits || t.writer:
		case !e.exclusive && (wrote || t.waitingWriters == 0):
			t.grant(rank, &n)
		case e.exclusive && (first < 0 || e.since < t.entries[first].since):
			first = rank
		}
	}
	if first >= 0 && t.readers == 0 {
		t.grant(first, &n)
	}
	t.report(&n)
	return n
}

func (t lockTable) grant(rank int, n *news) {
	e := &t.entries[rank]
	t.setWaiting(e, false)
	t.hold(e)
	n.granted = append(n.granted, claimant{rank, e.ticket, e.exclusive})
}

func (t lockTable) report(n *news) {
	t.version++
	n.version = t.version
	for rank, e := range t.entries {
		if e.holds {
			n.holders = append(n.holders, int32(rank))
		} else if e.waits && e.insists {
			n.told = append(n.told, claimant{rank, e.ticket, e.exclusive})
		}
	}
}
