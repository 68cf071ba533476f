package randprog

// motifs lists every motif. Each is correct unless the builder asks for one of its faults.
var motifs = []func(*builder){
	guardedCollective, bothBranches, countedLoop, earlyExit, convergence, recoveredError, teams, mapOrder, lazySetup,
	exchange, exchange, backgroundReduction, sharedValue, typedMessage,
	ring, twoMessages, funnel,
	privateComm, optOut, commPerRound, allocation, goroutines,
	shift, rootedCall, reduction,
}

var faults = []Fault{
	{"collective", "divergent-guard", guardedCollective, plain},
	{"collective", "kind-differs", bothBranches, plain},
	{"collective", "order-differs", bothBranches, plain},
	{"collective", "root-differs", bothBranches, plain},
	{"collective", "op-differs", bothBranches, plain},
	{"collective", "barrier-tag-differs", bothBranches, plain},
	{"collective", "divergent-count", countedLoop, plain},
	{"collective", "divergent-return", earlyExit, plain},
	{"collective", "local-residual", convergence, plain},
	{"collective", "swallowed-error", recoveredError, plain},
	{"collective", "parent-under-color", teams, plain},
	{"collective", "map-order", mapOrder, unseen},
	{"collective", "first-call-differs", lazySetup, plain},

	{"inflight", "send-buffer-written", exchange, unseen},
	{"inflight", "receive-buffer-touched", exchange, unseen},
	{"inflight", "freed-in-flight", exchange, plain},
	{"inflight", "pooled-in-flight", exchange, unseen},
	{"inflight", "receives-overlap", exchange, unseen},
	{"inflight", "reduction-touched", backgroundReduction, unseen},

	{"buftype", "bad-receive-buffer", sharedValue, plain},
	{"buftype", "bad-send-buffer", typedMessage, plain},
	{"buftype", "element-types-differ", typedMessage, plain},

	{"deadlock", "send-cycle", ring, plain},
	{"deadlock", "receive-cycle", ring, plain},
	{"deadlock", "wrong-tag", ring, plain},
	{"deadlock", "wrong-peer", ring, wide},
	{"deadlock", "tags-out-of-order", twoMessages, plain},
	{"deadlock", "wrong-communicator", twoMessages, plain},
	{"deadlock", "crosses-collective", twoMessages, plain},
	{"deadlock", "message-too-long", twoMessages, plain},
	{"deadlock", "missing-send", twoMessages, plain},
	{"deadlock", "missing-receive", twoMessages, plain},
	{"deadlock", "wrong-message-count", funnel, plain},
	{"deadlock", "payload-from-any-source", funnel, unseen},

	{"request", "dropped", exchange, plain},
	{"request", "overwritten", exchange, plain},
	{"request", "return-before-wait", exchange, plain},
	{"request", "conditional-wait", backgroundReduction, plain},
	{"request", "single-wait-any", exchange, plain},

	{"lifecycle", "use-after-comm-free", privateComm, plain},
	{"lifecycle", "deferred-free-first", privateComm, plain},
	{"lifecycle", "nil-communicator", optOut, plain},
	{"lifecycle", "leak-in-loop", commPerRound, unseen},
	{"lifecycle", "double-free", allocation, plain},
	{"lifecycle", "use-after-memory-free", allocation, unseen},
	{"lifecycle", "missing-finalize", nil, plain},
	{"lifecycle", "use-after-finalize", nil, plain},

	{"concurrent", "shared-communicator", goroutines, unseen},
	{"concurrent", "not-joined", goroutines, unseen},

	{"argument", "peer-out-of-range", shift, plain},
	{"argument", "tag-out-of-range", shift, plain},
	{"argument", "wildcard-on-send", shift, plain},
	{"argument", "buffers-overlap", shift, wide},
	{"argument", "root-out-of-range", rootedCall, plain},
	{"argument", "gather-length", rootedCall, plain},
	{"argument", "nil-buffer", reduction, plain},
	{"argument", "unsuitable-op", reduction, plain},
	{"argument", "reduction-length", reduction, plain},
}
