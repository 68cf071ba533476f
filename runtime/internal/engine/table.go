package engine

import "iter"

// A key is what messages are matched by. In a receive's key, peer and tag may be wildcards.
type key struct {
	channel   channel
	peer, tag int32
}

func keyOf(ch channel, peer, tag int) key {
	if !ch.traits().Tagged {
		tag = 0
	}
	return key{ch, int32(peer), int32(tag)}
}

// A pattern says which parts of a key are wildcards.
type pattern uint8

const (
	exact   pattern = 0
	anyPeer pattern = 1
	anyTag  pattern = 2
	// patterns is their number.
	patterns = 4
)

// as returns the key of a receive that has a pattern and matches a message with key k.
func (k key) as(p pattern) key {
	if p&anyPeer != 0 {
		k.peer = AnySource
	}
	if p&anyTag != 0 {
		k.tag = AnyTag
	}
	return k
}

func (k key) pattern() (p pattern) {
	if k.peer == AnySource {
		p |= anyPeer
	}
	if k.tag == AnyTag {
		p |= anyTag
	}
	return p
}

// An entry is the first field of what tables hold. It can be in one table of each pattern.
type entry struct {
	key   key
	order uint64 // when it came
	links [patterns]struct{ prev, next *entry }
}

// A table keeps a queue of entries for each key, as seen through its pattern. It allocates only
// to grow, and adds, finds and removes in expected constant time however long the queues are.
type table struct {
	pattern pattern
	heads   []*entry // a hash table with linear probing; each queue is a ring
	queues  int
}

// minHeads is the size at which a table starts, and keptHeads the most that an empty one keeps.
const minHeads, keptHeads = 256, 4096

func (t *table) home(k key) int {
	const odd = 0x9e3779b97f4a7c15
	h := (uint64(k.channel)*odd ^ uint64(uint32(k.peer))<<32 ^ uint64(uint32(k.tag))) * odd
	return int((h^h>>32)*odd>>33) & (len(t.heads) - 1)
}

// find returns the place of k's queue, or the free one where it belongs.
func (t *table) find(k key) int {
	i := t.home(k)
	for t.heads[i] != nil && t.heads[i].key.as(t.pattern) != k {
		i = (i + 1) & (len(t.heads) - 1)
	}
	return i
}

// first returns the oldest entry under k, or nil.
func (t *table) first(k key) *entry {
	if t.queues == 0 {
		return nil
	}
	return t.heads[t.find(k)]
}

// add puts e in its queue, behind all that came before it.
func (t *table) add(e *entry) {
	if t.queues >= len(t.heads)/16*13 {
		t.grow()
	}
	p := t.pattern % patterns
	head := &t.heads[t.find(e.key.as(p))]
	if *head == nil {
		*head, e.links[p].prev, e.links[p].next = e, e, e
		t.queues++
		return
	}
	prev := (*head).links[p].prev
	if e.order < (*head).order {
		*head = e
	} else {
		for prev.order > e.order {
			prev = prev.links[p].prev
		}
	}
	next := prev.links[p].next
	e.links[p].prev, e.links[p].next, prev.links[p].next, next.links[p].prev = prev, next, e, e
}

func (t *table) grow() {
	old := t.heads
	t.heads = make([]*entry, max(minHeads, 2*len(old)))
	for _, e := range old {
		if e != nil {
			t.heads[t.find(e.key.as(t.pattern))] = e
		}
	}
}

func (t *table) remove(e *entry) { t.removeAt(t.find(e.key.as(t.pattern)), e) }

// pop removes and returns the oldest entry under k, or nil.
func (t *table) pop(k key) *entry {
	if t.queues == 0 {
		return nil
	}
	i := t.find(k)
	e := t.heads[i]
	if e != nil {
		t.removeAt(i, e)
	}
	return e
}

// removeAt removes e from the queue at a place. If that frees the place, it
// moves up the queues that would no longer be found.
func (t *table) removeAt(hole int, e *entry) {
	p := t.pattern % patterns
	prev, next := e.links[p].prev, e.links[p].next
	if e.links[p].prev, e.links[p].next = nil, nil; next != e {
		if prev.links[p].next, next.links[p].prev = next, prev; t.heads[hole] == e {
			t.heads[hole] = next
		}
		return
	}
	mask := len(t.heads) - 1
	for i := (hole + 1) & mask; t.heads[i] != nil; i = (i + 1) & mask {
		if home := t.home(t.heads[i].key.as(p)); (i-home)&mask >= (i-hole)&mask {
			t.heads[hole], hole = t.heads[i], i
		}
	}
	t.heads[hole] = nil
	if t.queues--; t.queues == 0 && len(t.heads) > keptHeads {
		t.heads = nil
	}
}

func (t *table) all() iter.Seq[*entry] {
	return func(yield func(*entry) bool) {
		for _, head := range t.heads {
			for e := head; e != nil; {
				if !yield(e) {
					return
				}
				if e = e.links[t.pattern].next; e == head {
					break
				}
			}
		}
	}
}
