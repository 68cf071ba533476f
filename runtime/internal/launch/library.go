package launch

import "context"

// A Library is C code in this process that has dealings of its own with the launcher.
type Library interface {
	// ConnectPMIx returns a client of the PMIx launcher that started this process.
	ConnectPMIx() (Client, error)
	// Start is called on every rank once it has joined a launcher's job.
	Start(ctx context.Context, job *Job) error
	// Finalize is called before the rank leaves the launcher, and may wait for the other ranks.
	Finalize() error
}

// RegisterLibrary is for the init function of runtime/native.
func RegisterLibrary(l Library) { library = l }

var library Library
