package engine

import "iter"

// A key is what messages are matched by. In a receive's key, peer and tag may be wildcards.
type key struct {
	channel   channel
	peer, tag int32
}

// A link holds an item's place in a table.
type link[T any] struct {
	key        key
	item       *T
	prev, next *link[T] // the first link's prev is the last link
}

// A table maps each key to a queue of items. It allocates only to grow, and adds, finds and
// removes in expected constant time.
type table[T any] struct {
	buckets []*link[T] // each in the order of adding
	n       int
}

func (t *table[T]) bucket(k key) **link[T] {
	const odd = 0x9e3779b97f4a7c15
	h := (uint64(k.channel)*odd ^ uint64(uint32(k.peer))<<32 ^ uint64(uint32(k.tag))) * odd
	h = (h ^ h>>32) * odd
	return &t.buckets[h>>32&uint64(len(t.buckets)-1)]
}

func (t *table[T]) add(l *link[T], k key, item *T) {
	if t.n >= len(t.buckets) {
		t.grow()
	}
	t.n++
	l.key, l.item = k, item
	t.append(l)
}

func (t *table[T]) append(l *link[T]) {
	b := t.bucket(l.key)
	l.next = nil
	if first := *b; first == nil {
		*b, l.prev = l, l
	} else {
		l.prev, first.prev.next, first.prev = first.prev, l, l
	}
}

func (t *table[T]) grow() {
	old := t.buckets
	t.buckets = make([]*link[T], max(64, 2*len(old)))
	for _, l := range old {
		for l != nil {
			next := l.next
			t.append(l)
			l = next
		}
	}
}

// first returns the oldest item under k, or nil.
func (t *table[T]) first(k key) *T {
	if t.n == 0 {
		return nil
	}
	for l := *t.bucket(k); l != nil; l = l.next {
		if l.key == k {
			return l.item
		}
	}
	return nil
}

func (t *table[T]) remove(l *link[T]) {
	b := t.bucket(l.key)
	if l.next != nil {
		l.next.prev = l.prev
	} else {
		(*b).prev = l.prev
	}
	if l == *b {
		*b = l.next
	} else {
		l.prev.next = l.next
	}
	l.prev, l.next, l.item = nil, nil, nil
	t.n--
}

func (t *table[T]) all() iter.Seq[*link[T]] {
	return func(yield func(*link[T]) bool) {
		for _, l := range t.buckets {
			for ; l != nil; l = l.next {
				if !yield(l) {
					return
				}
			}
		}
	}
}
