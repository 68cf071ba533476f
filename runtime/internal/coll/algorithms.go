package coll

// An algorithm is an index into table.
type algorithm uint8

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

// table describes the algorithms. One is chosen if it can run and is preferred;
// nil stands for always.
var table = [...]struct {
	name, about    string
	can, preferred func(situation) bool
}{
	barrierHosts: {"barrier.hosts", "a tree on each host, doubling between hosts",
		func(s situation) bool { return s.g.hosts != nil }, nil},
	barrierTree: {"barrier.tree", "up and down a wide tree, when ranks outnumber cores",
		nil, func(s situation) bool { return s.crowded && s.g.all.size > 2 }},
	barrierDoubling: {"barrier.doubling", "recursive doubling", nil, nil},

	bcastInline: {"bcast.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	bcastHosts:  {"bcast.hosts", "between hosts, then on each", spansHosts, nil},
	bcastScatter: {"bcast.scatter", "scatter and allgather, from 16 KiB a rank",
		nil, func(s situation) bool { return s.g.all.prefersScatter(s.bytes) }},
	bcastTree: {"bcast.tree", "binomial tree", nil, nil},

	reduceInline: {"reduce.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	reduceHosts:  {"reduce.hosts", "on each host, then between hosts", spansHosts, nil},
	reducePairwise: {"reduce.pairwise", "reduce-scatter and gather, from 16 KiB a rank",
		nil, func(s situation) bool { return s.g.all.prefersScatter(s.bytes) }},
	reduceTree: {"reduce.tree", "binomial tree", nil, nil},

	allreduceInline: {"allreduce.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	allreduceHosts:  {"allreduce.hosts", "on each host, then between hosts", spansHosts, nil},
	allreduceHalving: {"allreduce.halving", "reduce-scatter by halving and allgather, from 32 KiB",
		nil, func(s situation) bool { return s.bytes >= halvingMin }},
	allreduceDoubling: {"allreduce.doubling", "recursive doubling", nil, nil},

	reduceScatterInline:   {"reducescatter.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	reduceScatterPairwise: {"reducescatter.pairwise", "straight between all pairs, from 16 KiB a rank", nil, largeBlocks},
	reduceScatterTree:     {"reducescatter.tree", "up and down a binomial tree", nil, nil},

	gatherInline: {"gather.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	gatherDirect: {"gather.direct", "straight to the root, from 16 KiB a rank", nil, largeBlocks},
	gatherTree:   {"gather.tree", "binomial tree", nil, nil},

	scatterInline: {"scatter.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	scatterDirect: {"scatter.direct", "straight from the root, from 16 KiB a rank", nil, largeBlocks},
	scatterTree:   {"scatter.tree", "binomial tree", nil, nil},

	allgatherInline: {"allgather.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	allgatherHosts:  {"allgather.hosts", "on each host, then between hosts", spansHosts, nil},
	allgatherRing:   {"allgather.ring", "round a ring, from 16 KiB a rank", nil, largeBlocks},
	allgatherBruck:  {"allgather.bruck", "Bruck's doubling", nil, nil},

	alltoallInline: {"alltoall.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	alltoallPairwise: {"alltoall.pairwise", "straight between all pairs, from 512 B a pair",
		nil, func(s situation) bool { return s.block()/s.g.all.size >= pairwiseMin || s.g.all.size <= 3 }},
	alltoallBruck: {"alltoall.bruck", "Bruck's forwarding", nil, nil},

	scanInline:   {"scan.inline", "on the handshake, up to 2 KiB", fitsHandshake, nil},
	scanDoubling: {"scan.doubling", "recursive doubling", nil, nil},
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

// An Info describes an algorithm to users.
type Info struct {
	Name     string // the collective, a dot and the algorithm
	About    string
	Priority int // among those of its collective, the highest that suits a call runs
}

// List describes all algorithms.
func List() (infos []Info) {
	for _, f := range families {
		for a := f.first; a <= f.last; a++ {
			infos = append(infos, Info{table[a].name, table[a].about, 10 * int(f.last-a+1)})
		}
	}
	return infos
}
