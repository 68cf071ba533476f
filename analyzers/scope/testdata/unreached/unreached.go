// Package unreached has a manager and a worker that no replay brings together.
package unreached

//mpi:scope farm
type farmScope struct {
	Task   string `mpi:"message"`
	Pause  string `mpi:"message"`
	Result string `mpi:"message"`
	Unused string `mpi:"message"`
}

func manage(f *farm) {
	f.SendTask("", 1)
	f.SendPause("", 1)
	message, _, _ := f.Recv(1)
	switch message.(type) {
	case farmResult:
	}
}

func work(f *farm) {
	message, _, _ := f.Recv(0)
	switch m := message.(type) { // want `this switch has no case for farmPause, so what SendPause sends`
	case farmTask:
		f.SendResult(m.Value, 0)
	}
}
