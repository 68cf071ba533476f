package engine

// A Class is a kind of traffic. Messages of different classes never match, even in one context.
type Class uint8

// The classes.
const (
	PointToPoint Class = iota // the user's messages
	Collective                // the steps of collectives, and of Finalize
	Exchange                  // the runs of planned exchanges
	Window                    // one-sided access
)

// Traits say how the engine treats the messages of a class.
type Traits struct {
	// Tagged messages match by tag, and their receives may have wildcards.
	// Others match in order, by context and peer alone.
	Tagged bool
	// Typed messages must suit the receive buffer's layout, and may resize it. Of others only
	// Buffer.Data is used, and one that is too long gives ErrTruncated.
	Typed bool
	// Claimed buffers are claimed by their operations. Otherwise that is left to the owner.
	Claimed bool
	// Strict sends complete only once they are matched, if the rank is in strict mode.
	Strict bool
	// Visible messages and operations are the user's own, and reports list them.
	Visible bool
}

var traits = [1 << classBits]Traits{
	PointToPoint: {Tagged: true, Typed: true, Claimed: true, Strict: true, Visible: true},
	Window:       {Tagged: true},
}

// Traits returns the class's traits, which must not be changed.
func (c Class) Traits() *Traits { return &traits[c%Class(len(traits))] }

const (
	classBits  = 2
	classShift = 64 - classBits
	// MaxContext is the highest context.
	MaxContext = 1<<classShift - 1
)

// A channel is a context and a class in one word, as frames name them.
type channel uint64

func (c Class) in(context uint64) channel { return channel(c)<<classShift | channel(context) }

func (ch channel) class() Class    { return Class(ch >> classShift) }
func (ch channel) context() uint64 { return uint64(ch) & MaxContext }
func (ch channel) traits() *Traits { return &traits[ch>>classShift] }
