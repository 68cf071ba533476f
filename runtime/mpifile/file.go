package mpifile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"sync"

	"github.com/mpivet/mpivet/runtime/internal/coll"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/op"
	"github.com/mpivet/mpivet/runtime/internal/site"
	"github.com/mpivet/mpivet/runtime/mpi"
)

// A File is one file that all ranks of a communicator have open, either for writing or for reading.
//
// Its collective methods are called in the same order on all ranks, one goroutine at a time.
// They have a communicator of their own, so another goroutine may meanwhile use the one that
// opened the file, and they follow that one's context. The other methods may be called at any time.
type File struct {
	comm    *comm.Comm
	origin  site.Call // the Create or the Open
	path    string    // as the user gave it
	writing bool
	data    *os.File
	draft   *draft // on rank 0 of a file that is written

	transfers sync.RWMutex // read-locked by each WriteAt and ReadAt, so that closing waits for them

	mu       sync.Mutex
	position int64 // the same on all ranks
	size     int64 // when writing, as far as this rank knows
	failure  error // of the first write that failed on this rank
	closedBy *site.Call
	verdict  error // what Close returns from then on
}

// Create starts a file for writing. It is collective, and all ranks give the same path.
// The path appears, or is replaced, only by a [File.Close] that succeeds.
func Create(c *mpi.Comm, path string) (*File, error) {
	call := (*comm.Comm)(c).Enter("mpifile.Create")
	return open(&call, &File{path: path, writing: true}, (*File).create)
}

// Open opens a file for reading. It is collective, and all ranks give the same path.
func Open(c *mpi.Comm, path string) (*File, error) {
	call := (*comm.Comm)(c).Enter("mpifile.Open")
	return open(&call, &File{path: path}, (*File).openWhole)
}

func open(call *comm.Call, f *File, attach func(*File, *comm.Call) error) (*File, error) {
	own, err := call.Dup(strconv.Quote(f.path))
	if err == nil {
		err = attach(f, call)
	}
	if err != nil {
		f.release()
		return nil, exit(call, err)
	}
	if ctx := call.Comm().Context(); ctx != nil {
		own = own.WithContext(ctx)
	}
	f.comm, f.origin = own, call.Origin()
	own.Env().Opened((*resource)(f))
	return f, call.Exit(nil)
}

// create has rank 0 make the draft, and all ranks open it.
func (f *File) create(call *comm.Call) (err error) {
	var name string
	if call.Comm().Rank() == 0 {
		if f.draft, err = newDraft(f.path); err == nil {
			name = f.draft.name
		}
	}
	if err := agree(call, f.named(err)); err != nil {
		return err
	}
	if err := call.Step(&coll.Signature{Kind: coll.Bcast}, &coll.Args{Recv: &name}); err != nil {
		return err
	}
	if f.data, err = os.OpenFile(name, os.O_WRONLY, 0); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s is in a folder that this rank does not share with rank 0: %w", f.path, errors.Unwrap(err))
	}
	return agree(call, f.named(err))
}

// openWhole opens the same file on all ranks, even while another job replaces it.
func (f *File) openWhole(call *comm.Call) error {
	const attempts = 100
	for range attempts {
		opened, err := f.openData()
		if err := agree(call, err); err != nil {
			return err
		}
		// All ranks have opened it by now, so if each still finds its own at the path, they have the same.
		now, err := os.Stat(f.path)
		most := [2]int64{opened.Size(), 0}
		if err != nil || !os.SameFile(opened, now) {
			most[1] = 1
		}
		if err := call.Step(&coll.Signature{Kind: coll.Allreduce, Op: op.Max}, &coll.Args{Send: &most, Recv: &most}); err != nil {
			return err
		}
		if largest, replaced := most[0], most[1] == 1; !replaced {
			if f.size = opened.Size(); f.size < largest {
				err = fmt.Errorf("%s has %d bytes here but %d on another rank; all ranks must see one finished file", f.path, f.size, largest)
			}
			return agree(call, err)
		}
		f.data.Close()
	}
	return fmt.Errorf("%s was replaced %d times while the ranks tried to open it", f.path, attempts)
}

func (f *File) openData() (info fs.FileInfo, err error) {
	if info, err := os.Stat(f.path); err == nil && !info.Mode().IsRegular() { // a pipe would block
		return nil, notRegular(f.path)
	}
	if f.data, err = os.Open(f.path); err != nil {
		return nil, err
	}
	return f.data.Stat()
}

// Size returns the file's size in bytes. It is local. Of a file that is being written it
// counts every collective write, and this rank's own calls of [File.WriteAt].
func (f *File) Size() (int64, error) {
	call := f.enter("File.Size")
	if err := f.usable(); err != nil {
		return 0, call.Exit(err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.size, call.Exit(nil)
}

// Close closes the file. It is collective. A file from [Create] is then on stable storage, under
// its path. If any write has failed on any rank, Close fails too and leaves the path as it was.
//
// Closing again does nothing, and gives the same result.
func (f *File) Close() error {
	call := f.enter("File.Close")
	if call.Comm() == nil {
		return call.Exit(errNoFile)
	}
	if !f.shut(call.Origin(), errors.New("another goroutine is closing the file")) {
		f.mu.Lock()
		defer f.mu.Unlock()
		return exit(&call, f.verdict)
	}
	var err error
	if f.writing {
		err = f.publish(&call)
	} else {
		err = agree(&call, nil)
	}
	f.release()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.verdict = err
	return exit(&call, err)
}

// publish puts the draft in place once every rank's data is on stable storage.
func (f *File) publish(call *comm.Call) error {
	f.mu.Lock()
	size, err := f.size, f.failure
	f.mu.Unlock()
	if err != nil {
		err = fmt.Errorf("%s is left as it was, since a write failed: %w", f.path, err)
	} else {
		err = f.named(cmp.Or(f.data.Sync(), f.data.Close()))
	}
	if err := agree(call, err); err != nil {
		return err
	}
	if err := call.Step(&coll.Signature{Kind: coll.Allreduce, Op: op.Max}, &coll.Args{Send: &size, Recv: &size}); err != nil {
		return err
	}
	if f.draft != nil {
		err = f.named(f.draft.publish(size))
	}
	return agree(call, err)
}

// Discard gives the file up, and leaves its path as it was. It is local, and does nothing
// after Close. Defer it in place of Close, which would put a file in place that an early
// return or a panic has left half written.
func (f *File) Discard() {
	call := f.enter("File.Discard")
	if call.Comm() != nil {
		f.discard(call.Origin())
	}
	call.Exit(nil)
}

func (f *File) discard(by site.Call) {
	if f.shut(by, closedError(by)) {
		f.release()
	}
}

// shut refuses further calls and waits for the local ones. It reports whether it is the first to.
func (f *File) shut(by site.Call, verdict error) bool {
	f.transfers.Lock()
	defer f.transfers.Unlock()
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closedBy != nil {
		return false
	}
	f.closedBy, f.verdict = &by, verdict
	f.comm.Env().Closed((*resource)(f))
	return true
}

// release lets go of whatever f has come to hold.
func (f *File) release() {
	f.data.Close()
	if f.draft != nil {
		f.draft.remove()
	}
}

// A resource is a File as Finalize sees it.
type resource File

func (r *resource) Abandon() (lost string) {
	(*File)(r).discard(site.Call{Name: "Finalize"})
	if !r.writing {
		return ""
	}
	return fmt.Sprintf("the file of %v was never closed, so nothing was written to %s", r.origin, r.path)
}

func (f *File) enter(name string) comm.Call {
	if f == nil {
		return (*comm.Comm)(nil).Enter(name)
	}
	return f.comm.Enter(name)
}

var errNoFile = fmt.Errorf("%w: the file did not come from a Create or an Open that succeeded", errs.ErrArgument)

func closedError(by site.Call) error {
	if by.Site == 0 {
		return fmt.Errorf("%w: the file was closed by %s", errs.ErrClosed, by.Name)
	}
	return fmt.Errorf("%w: the file was closed by %v", errs.ErrClosed, by)
}

func (f *File) usable() error {
	if f == nil || f.comm == nil {
		return errNoFile
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closedBy != nil {
		return closedError(*f.closedBy)
	}
	return nil
}

// named puts the user's path into an error of the system's, in place of the draft's.
func (f *File) named(err error) error {
	switch e := err.(type) {
	case *fs.PathError:
		return &fs.PathError{Op: e.Op, Path: f.path, Err: e.Err}
	case *os.LinkError:
		return &fs.PathError{Op: e.Op, Path: f.path, Err: e.Err}
	}
	return err
}
