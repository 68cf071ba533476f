// Package done has a step that its caller repeats, so all ranks get to its second sum in time.
package done

import "github.com/mpivet/mpivet/runtime/mpi"

// DoneTest finds out when every particle that was started has finished.
type DoneTest struct {
	comm          *mpi.Comm
	local, global [2]int64
	req           *mpi.Request
}

// NewDoneTest is collective.
func NewDoneTest(parent *mpi.Comm) (*DoneTest, error) {
	comm, err := parent.Dup()
	if err != nil {
		return nil, err
	}
	return &DoneTest{comm: comm}, nil
}

// Free releases the test.
func (t *DoneTest) Free() error { return t.comm.Free() }

// Check is called by an idle rank, again and again until it says true.
// The nonblocking sum mixes counts of different moments, so a blocking one
// has to confirm it.
func (t *DoneTest) Check(gains, losses int64) (bool, error) {
	if t.req == nil {
		t.local = [2]int64{gains, losses}
		t.req = t.comm.Iallreduce(&t.local, &t.global, mpi.Sum)
	}
	_, complete, err := t.req.Test()
	if err != nil || !complete {
		return false, err
	}
	t.req = nil
	if t.global[0] != t.global[1] {
		return false, nil
	}
	alive, err := mpi.AllreduceValue(t.comm, gains-losses, mpi.Sum)
	return alive == 0, err
}
