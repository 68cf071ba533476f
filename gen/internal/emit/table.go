package emit

import (
	"strings"

	"github.com/mpivet/mpivet/internal/scopes"
)

// A delivery is how a method hands over what it receives.
type delivery int

const (
	nothing   delivery = iota
	returned           // as the first result
	inPlace            // into the caller's slice, or else through a pointer
	byPointer          // through a pointer, resizing a slice to fit
)

// A method is one wrapper of a field, named call + field + suffix.
type method struct {
	call   string // the method of mpi.Comm that it behaves as
	suffix string
	args   string // that method's arguments
	recv   delivery
	// doc follows the name. In it, $to stands for where the received value goes.
	doc      string
	optional bool // see [Name]
}

func (m method) name(f *scopes.Field) string { return m.call + f.Name() + m.suffix }

func (m method) isTransfer() bool { return m.call == "SendTo" || m.call == "RecvFrom" }

func (m method) nonblocking() bool { return strings.HasPrefix(m.call, "I") && m.call != "Iprobe" }

var messageMethods = []method{
	{"Send", "", "send dest tag", nothing, "sends v to dest. It may block until v is received.", false},
	{"Ssend", "", "send dest tag", nothing, "sends v to dest, and blocks until it is received.", false},
	{"Isend", "", "send dest tag", nothing, "starts to send v to dest.", false},
	{"Recv", "", "recv source tag", returned, "receives a value from source, which may be mpi.AnySource.", false},
	{"Recv", "Into", "recv source tag", inPlace, "receives a value from source into $to.", false},
	{"Irecv", "", "recv source tag", inPlace, "starts to receive a value from source into $to.", false},
	{"Irecv", "Resize", "recv source tag", byPointer, "starts to receive a slice of any length from source into $to.", false},
	{"Sendrecv", "", "send dest sendTag recv source recvTag", returned, "sends v to dest while it receives a value from source.", false},
	{"Sendrecv", "Into", "send dest sendTag recv source recvTag", inPlace, "sends v to dest while it receives a value from source into $to.", false},
	{"Probe", "", "source tag", nothing, "waits for a value from source, without receiving it.", false},
	{"Iprobe", "", "source tag", nothing, "reports whether a value from source is waiting.", false},
}

// viewMethods are the further methods of a message that is a flat slice.
var viewMethods = []method{
	{"Send", "View", "sendView dest tag", nothing, "sends the elements of view to dest. It may block until they are received.", true},
	{"Isend", "View", "sendView dest tag", nothing, "starts to send the elements of view to dest.", true},
	{"Recv", "View", "recvView source tag", inPlace, "receives a slice from source into $to.", true},
	{"Irecv", "View", "recvView source tag", inPlace, "starts to receive a slice from source into $to.", true},
	{"Sendrecv", "View", "sendView dest sendTag recvView source recvTag", inPlace, "sends the elements of view to dest while it receives a slice from source into $to.", true},
	{"SendTo", "View", "sendView dest tag", nothing, "returns a transfer of an exchange that sends the elements of view to dest.", true},
	{"RecvFrom", "View", "recvView source tag", inPlace, "returns a transfer of an exchange that fills $to from source.", true},
}

// transferMethods are the further methods of a message that is flat.
var transferMethods = []method{
	{"SendTo", "", "lend dest tag", nothing, "returns a transfer of an exchange that sends to dest what v holds at each run.", true},
	{"RecvFrom", "", "recv source tag", inPlace, "returns a transfer of an exchange that fills $to from source.", true},
}

// collectives gives each kind's arguments, and what its result is.
var collectives = map[scopes.Kind]struct{ args, result string }{
	scopes.Reduce:        {"send recv op root", "all ranks' v combined by $op, on root alone"},
	scopes.Allreduce:     {"send recv op", "all ranks' v combined by $op"},
	scopes.Scan:          {"send recv op", "the v of the ranks up to and including this one, combined by $op"},
	scopes.Exscan:        {"send recv op", "the v of the ranks before this one, combined by $op; rank 0 gets the zero value"},
	scopes.ReduceScatter: {"sendEach recv op", "all ranks' parts[r] combined by $op, where r is this rank"},
	scopes.Gather:        {"send recvEach root", "each rank's v in rank order, on root alone"},
	scopes.Allgather:     {"send recvEach", "each rank's v in rank order"},
	scopes.Scatter:       {"sendEach recv root", "this rank's one of root's parts, which must hold one value for each rank"},
	scopes.Alltoall:      {"sendEach recvEach", "what each rank sent to this one, in rank order; parts[r] goes to rank r"},
}

// methodsOf returns the methods of a field.
func methodsOf(f *scopes.Field) []method {
	var all []method
	add := func(wanted bool, m method) {
		if wanted {
			all = append(all, m)
		}
	}
	switch coded := f.Shape == scopes.Coded; f.Kind {
	case scopes.Message:
		for _, m := range messageMethods {
			add(m.recv != byPointer || f.Shape == scopes.Buffer, m)
		}
		for _, m := range transferMethods {
			add(!coded, m)
		}
		for _, m := range viewMethods {
			add(f.Shape == scopes.Buffer, m)
		}
	case scopes.Barrier:
		add(true, method{"Barrier", "", "", nothing, "waits until all ranks have called it. Meeting any other collective is mpi.ErrMismatch.", false})
		add(true, method{"Ibarrier", "", "", nothing, "starts the barrier; the request completes once all ranks have started it.", false})
	case scopes.Window:
		add(true, windowMethod)
	case scopes.Bcast:
		add(true, method{"Bcast", "", "send root", returned, "returns root's v on every rank; the others' v is ignored.", false})
		add(true, method{"Bcast", "Into", "recv root", inPlace, "copies root's $to to every other rank's.", coded})
		add(true, method{"Ibcast", "", "recv root", byPointer, "starts to copy root's $to to every other rank's.", false})
	default:
		c, call := collectives[f.Kind], f.Kind.Call()
		// The sizes of uneven parts are not known in advance, so they have no place to go.
		sized := f.Shape == scopes.Value || !f.Kind.PerRank()
		add(true, method{call, "", c.args, returned, "returns " + c.result + ".", false})
		add(sized, method{call, "Into", c.args, inPlace, "stores in $to " + c.result + ".", coded})
		add(true, method{"I" + strings.ToLower(call[:1]) + call[1:], "", c.args, byPointer, "starts to store in $to " + c.result + ".", false})
	}
	return all
}
