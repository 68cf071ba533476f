package calls

// Atomics that block have only values as operands. An access's offset follows its target.
var windowRows = []row{
	{"NewWindow", NewWindow, ""},
	{"Window.Local", WindowPart, ""},
	{"Window.Shared", WindowPart, "dest"},
	{"Window.Put", Access, "send dest"},
	{"Window.Get", Access, "recv dest"},
	{"Window.Accumulate", Access, "send op dest"},
	{"Window.GetAccumulate", Access, "send recv op dest"},
	{"Window.FetchAndOp", Atomic, "_ op dest"},
	{"Window.CompareAndSwap", Atomic, "_ _ dest"},
	{"Window.Lock", Lock, "dest"},
	{"Window.RLock", RLock, "dest"},
	{"Window.LockAll", RLock, ""},
	{"Window.Unlock", Unlock, "dest"},
	{"Window.UnlockAll", Unlock, ""},
	{"Window.Flush", Flush, "dest"},
	{"Window.FlushAll", Flush, ""},
	{"Window.Fence", Fence, ""},
	{"Window.Free", FreeWindow, ""},
}

// OnWindow reports whether the call makes a window or is a method of one.
func (k Kind) OnWindow() bool {
	return WindowPart <= k && k <= Flush || NewWindow <= k && k <= FreeWindow
}
