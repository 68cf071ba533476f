package calls

import (
	"slices"
	"strings"
)

// roleNames maps the words of the table and of //mpi:call directives to roles.
var roleNames = map[string][]Role{
	"send": {Send}, "recv": {Recv}, "buf": {Send, Recv},
	"dest": {Dest}, "source": {Source},
	"key": {SendTag, RecvTag}, "sendkey": {SendTag}, "recvkey": {RecvTag},
	"root": {Root}, "op": {Op},
	"sendcounts": {SendCounts}, "recvcounts": {RecvCounts},
	"color": {Color}, "order": {Order}, "label": {Label},
}

type row struct {
	name  string
	kind  Kind
	roles string // of the arguments after the communicator
}

var plainRows = []row{
	{"Main", Main, ""},
	{"Init", Init, ""},
	{"Env.World", World, ""},
	{"Env.Finalize", Finalize, ""},
	{"Comm.Rank", Rank, ""},
	{"Comm.Size", Size, ""},
	{"Comm.Abort", Abort, ""},
	{"Comm.WithContext", View, ""},
	{"Comm.Free", FreeComm, ""},
	{"Comm.Dup", Dup, ""},
	{"Comm.Split", Split, "color order"},
	{"Comm.Sendrecv", Transfer, "send dest sendkey recv source recvkey"},
	{"Comm.Agree", Agree, ""},
	{"AllreduceValue", Allreduce, "send op"},
	{"BcastValue", Bcast, "send root"},
	{"Request.Wait", Wait, ""},
	{"Request.Test", Test, ""},
	{"Request.Cancel", Cancel, ""},
	{"WaitAll", WaitAll, ""},
	{"WaitAny", WaitAny, ""},
	{"NewOp", NewOp, ""},
	{"Alloc", Alloc, ""},
	{"Free", FreeMemory, ""},
	{"Comm.Mprobe", Take, "source recvkey"},
	{"Message.Recv", Deliver, "recv"},
	{"Comm.Named", View, ""},
	{"Request.Then", Unfollowed, ""},
	{"Comm.SplitHost", SplitHost, ""},
	{"Comm.Self", Self, ""},
	{"Strided", Select, ""},
	{"Block", Select, ""},
	{"Indexed", Select, ""},
	{"SendTo", Describe, "send dest sendkey"},
	{"RecvFrom", Describe, "recv source recvkey"},
	{"NewExchange", NewExchange, ""},
	{"Exchange.Start", Run, ""},
	{"Exchange.Run", Run, ""},
	{"Exchange.Free", FreeExchange, ""},
	{"Comm.Cart", Dup, ""},
	{"Cart.Sub", Split, ""},
	{"Dims", Grid, ""},
	{"Cart.Dims", Grid, ""},
	{"Cart.Periodic", Grid, ""},
	{"Cart.Coords", Grid, ""},
	{"Cart.CoordsOf", Grid, ""},
	{"Cart.RankAt", Grid, ""},
	{"Cart.Shift", Grid, ""},
	{"RankError.Error", Local, ""},
	{"Op.String", Local, ""},
	{"WithInitTimeout", Local, ""},
	{"WithStrict", Local, ""},
	{"WithTransports", Local, ""},
	{"WithoutDeadlockAbort", Local, ""},
}

// twinRows are the methods of Comm that have a nonblocking twin.
var twinRows = []row{
	{"Send", Transfer, "send dest sendkey"},
	{"Ssend", Transfer, "send dest sendkey"},
	{"Recv", Transfer, "recv source recvkey"},
	{"Probe", Probe, "source recvkey"},
	{"Barrier", Barrier, ""},
	{"BarrierTag", Barrier, "label"},
	{"Bcast", Bcast, "buf root"},
	{"Reduce", Reduce, "send recv op root"},
	{"Allreduce", Allreduce, "send recv op"},
	{"Scan", Scan, "send recv op"},
	{"Exscan", Exscan, "send recv op"},
	{"ReduceScatter", ReduceScatter, "send recv op"},
	{"Gather", Gather, "send recv root"},
	{"Scatter", Scatter, "send recv root"},
	{"Allgather", Allgather, "send recv"},
	{"Alltoall", Alltoall, "send recv"},
	{"Gatherv", Gather, "send recv recvcounts root"},
	{"Scatterv", Scatter, "send sendcounts recv root"},
	{"Allgatherv", Allgather, "send recv recvcounts"},
	{"Alltoallv", Alltoall, "send sendcounts recv recvcounts"},
}

var fileRows = []row{
	{"Create", CreateFile, "label"},
	{"Open", OpenFile, "label"},
	{"File.WriteOrdered", WriteOrdered, "send"},
	{"File.ReadOrdered", ReadOrdered, "recv"},
	{"File.WriteBlock", WriteBlock, "send"},
	{"File.ReadBlock", ReadBlock, "recv"},
	{"File.WriteAt", AtOffset, "send"},
	{"File.ReadAt", AtOffset, "recv"},
	{"File.Size", Local, ""},
	{"File.Close", CloseFile, ""},
	{"File.Discard", DiscardFile, ""},
}

var table = buildTable()

func buildTable() map[string]*Call {
	t := map[string]*Call{Runtime + "test.Run": {Name: "Run", Kind: RunTest}}
	t[Runtime+"test.Explore"] = &Call{Name: "Explore", Kind: RunTest}
	t[Native+".Handle"] = &Call{Name: "Handle", Kind: Handle}
	for _, r := range slices.Concat(plainRows, windowRows) {
		t[Runtime+"."+r.name] = r.call()
	}
	for _, r := range fileRows {
		t[Files+"."+r.name] = r.call()
	}
	for _, r := range twinRows {
		blocking, twin := r.call(), r.call()
		twin.Name, twin.Nonblocking = "I"+strings.ToLower(r.name[:1])+r.name[1:], true
		t[Runtime+".Comm."+blocking.Name], t[Runtime+".Comm."+twin.Name] = blocking, twin
	}
	t[Runtime+".Comm.Ssend"].Synchronous, t[Runtime+".Comm.Issend"].Synchronous = true, true
	t[Runtime+".Exchange.Start"].Nonblocking = true
	t[Runtime+".Comm.Cart"].OnGrid, t[Runtime+".Cart.Sub"].OnGrid = true, true
	for _, name := range []string{"AllreduceValue", "BcastValue"} {
		c := t[Runtime+"."+name]
		c.Typed, c.Args[Recv] = true, InResult
	}
	return t
}

func (r row) call() *Call {
	c := &Call{Name: r.name[strings.LastIndex(r.name, ".")+1:], Kind: r.kind}
	for i, word := range strings.Fields(r.roles) {
		for _, role := range roleNames[word] {
			c.Args[role] = int8(i + 1)
		}
	}
	c.Uneven = c.Has(SendCounts) || c.Has(RecvCounts)
	return c
}
