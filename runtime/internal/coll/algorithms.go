package coll

import "github.com/mpivet/mpivet/internal/catalog"

// An algorithm is an index into table, and into [catalog.Algorithms].
type algorithm uint8

func (a algorithm) name() string { return catalog.Algorithms[a].Name }

const (
	barrierHosts algorithm = iota
	barrierTree
	barrierDoubling
	bcastInline
	bcastHosts
	bcastScatter
	bcastTree
	reduceInline
	reduceHosts
	reducePairwise
	reduceTree
	allreduceInline
	allreduceHosts
	allreduceHalving
	allreduceDoubling
	reduceScatterInline
	reduceScatterPairwise
	reduceScatterTree
	gatherInline
	gatherDirect
	gatherTree
	scatterInline
	scatterDirect
	scatterTree
	allgatherInline
	allgatherHosts
	allgatherRing
	allgatherBruck
	alltoallInline
	alltoallPairwise
	alltoallBruck
	scanInline
	scanDoubling
)

// A family is the algorithms for one collective, by falling priority.
type family struct{ first, last algorithm }

var (
	barriers       = family{barrierHosts, barrierDoubling}
	bcasts         = family{bcastInline, bcastTree}
	reduces        = family{reduceInline, reduceTree}
	allreduces     = family{allreduceInline, allreduceDoubling}
	reduceScatters = family{reduceScatterInline, reduceScatterTree}
	gathers        = family{gatherInline, gatherTree}
	scatters       = family{scatterInline, scatterTree}
	allgathers     = family{allgatherInline, allgatherBruck}
	alltoalls      = family{alltoallInline, alltoallBruck}
	scans          = family{scanInline, scanDoubling}

	families = []family{barriers, bcasts, reduces, allreduces, reduceScatters, gathers, scatters, allgathers, alltoalls, scans}
)

// Sizes in bytes from which the algorithms that save bandwidth beat those that
// save messages.
const (
	halvingMin  = 32 << 10 // the whole buffer
	blockMin    = 16 << 10 // each rank's block
	pairwiseMin = 512      // each rank's block in an Alltoall
)

// A situation is what the choice of an algorithm depends on. It must be the
// same on all ranks.
type situation struct {
	g        *Group
	bytes    int  // the whole of the data
	anyOrder bool // ranks may be taken in any order
	crowded  bool
}

func (s situation) block() int { return s.bytes / s.g.all.size }

func fitsHandshake(s situation) bool {
	return s.bytes <= inlineMax && (s.anyOrder || s.g.ordered)
}

func spansHosts(s situation) bool { return s.g.hosts != nil && (s.anyOrder || s.g.hosts.blocked) }

func largeBlocks(s situation) bool { return s.block() >= blockMin }

func (t *team) prefersScatter(bytes int) bool { return t.size > 2 && bytes/t.size >= blockMin }

// table says when each algorithm applies. One is chosen if it can run and is preferred;
// nil stands for always.
var table = [...]struct {
	can, preferred func(situation) bool
}{
	barrierHosts:    {func(s situation) bool { return s.g.hosts != nil }, nil},
	barrierTree:     {nil, func(s situation) bool { return s.crowded && s.g.all.size > 2 }},
	barrierDoubling: {nil, nil},

	bcastInline:  {fitsHandshake, nil},
	bcastHosts:   {spansHosts, nil},
	bcastScatter: {nil, func(s situation) bool { return s.g.all.prefersScatter(s.bytes) }},
	bcastTree:    {nil, nil},

	reduceInline:   {fitsHandshake, nil},
	reduceHosts:    {spansHosts, nil},
	reducePairwise: {nil, func(s situation) bool { return s.g.all.prefersScatter(s.bytes) }},
	reduceTree:     {nil, nil},

	allreduceInline:   {fitsHandshake, nil},
	allreduceHosts:    {spansHosts, nil},
	allreduceHalving:  {nil, func(s situation) bool { return s.bytes >= halvingMin }},
	allreduceDoubling: {nil, nil},

	reduceScatterInline:   {fitsHandshake, nil},
	reduceScatterPairwise: {nil, largeBlocks},
	reduceScatterTree:     {nil, nil},

	gatherInline: {fitsHandshake, nil},
	gatherDirect: {nil, largeBlocks},
	gatherTree:   {nil, nil},

	scatterInline: {fitsHandshake, nil},
	scatterDirect: {nil, largeBlocks},
	scatterTree:   {nil, nil},

	allgatherInline: {fitsHandshake, nil},
	allgatherHosts:  {spansHosts, nil},
	allgatherRing:   {nil, largeBlocks},
	allgatherBruck:  {nil, nil},

	alltoallInline:   {fitsHandshake, nil},
	alltoallPairwise: {nil, func(s situation) bool { return s.block()/s.g.all.size >= pairwiseMin || s.g.all.size <= 3 }},
	alltoallBruck:    {nil, nil},

	scanInline:   {fitsHandshake, nil},
	scanDoubling: {nil, nil},
}

// Algorithms is the set that a job may use. The zero value allows all.
type Algorithms struct{ excluded uint64 }

func (as Algorithms) has(a algorithm) bool { return as.excluded&(1<<a) == 0 }

// choose returns the family's first allowed algorithm that is preferred in s,
// or else the last that can run.
func (as Algorithms) choose(f family, s situation) (chosen algorithm) {
	// Spare the shortest calls the search: the first algorithm is the inline one.
	if f != barriers && as.has(f.first) && fitsHandshake(s) {
		return f.first
	}
	for a := f.first; a <= f.last; a++ {
		entry := &table[a]
		if !as.has(a) || entry.can != nil && !entry.can(s) {
			continue
		}
		if chosen = a; entry.preferred == nil || entry.preferred(s) {
			break
		}
	}
	return chosen
}
