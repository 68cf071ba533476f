package codec

import "reflect"

// Keys finds the keys of one map that differ only in what does not travel, such as a
// field tagged mpi:"-" or a time's monotonic reading. All but one of their entries would vanish.
type Keys struct {
	start int
	seen  map[string]bool
}

// NewKeys returns the Keys for a map that is about to be written.
func NewKeys() *Keys { return &Keys{seen: map[string]bool{}} }

// Begin comes before a key is written.
func (k *Keys) Begin(e *Encoder) { k.start = len(e.buf) }

// End comes after it.
func (k *Keys) End(e *Encoder, key any) {
	encoded := string(e.buf[k.start:])
	if v := reflect.ValueOf(key); !v.Equal(v) {
		return // it holds a NaN, and equals no other key there either
	}
	if k.seen[encoded] {
		e.failf("the map key %v and another differ only in what does not travel, so one entry would be lost", key)
	}
	k.seen[encoded] = true
}

// A madeMap is a map that is being decoded, and the number of its entries in the input.
type madeMap struct {
	m any
	n int
}

// watch has [Decoder.Finish] check that m has got its n entries.
func (d *Decoder) watch(m any, n int) {
	if n > 1 {
		d.maps = append(d.maps, madeMap{m, n})
	}
}

// checkMaps fails if entries were lost because their keys decoded alike.
func (d *Decoder) checkMaps() {
	for _, made := range d.maps {
		if n := reflect.ValueOf(made.m).Len(); n != made.n {
			d.failf("of the %d keys of a %T, only %d differ in what travels", made.n, made.m, n)
		}
	}
}
