// Package launch joins a process to its job, whatever started it.
//
// A launcher gives each rank its number, a key-value store through which ranks publish
// their addresses, and a way to end the job. [Client] is that much, with one implementation
// for each launcher: mpigo, PMI-1, PMIx (added by runtime/native through [RegisterLibrary]) and
// ranks inside one process. [Job] builds on a Client what the runtime needs: a secret, the
// map of hosts, a start-up deadline and notices.
//
// Only rank 0 asks the launcher about every rank. It publishes the secret and the compressed
// map of hosts, and the others fetch a peer's values when they first need them.
package launch

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/mpivet/mpivet/internal/control"
)

// A Client speaks to one kind of launcher. [Job] calls Put, Fence and Finalize from one
// goroutine at a time, and Get and Abort from any.
type Client interface {
	// Name is what messages call the launcher.
	Name() string
	Rank() int
	Size() int
	// Put publishes a value of at most MaxValue bytes under this rank and key.
	Put(key string, value []byte) error
	// Fence returns when all ranks have called it, and makes their values visible.
	// If ctx ends first it returns a *MissingError.
	Fence(ctx context.Context) error
	// Get returns what rank put before the last fence, or an error if it put nothing.
	Get(rank int, key string) ([]byte, error)
	// Abort shows the reason to the user and asks the launcher to end the job.
	Abort(code int, reason string)
	// Finalize tells the launcher that this rank may now exit.
	Finalize() error
}

// A RollCaller is a [Client] that can find out who is absent once the first fence has timed out.
type RollCaller interface {
	// Absent returns ranks that are known not to have joined. Those that have joined have put key.
	Absent(ctx context.Context, key string) []int
}

// MaxValue is the longest value that a [Client] must carry: in hexadecimal it stays
// under the 512 bytes beyond which some PMI servers truncate. A [Job] has no such limit.
const MaxValue = 250

// A Notice is news from the launcher. Only mpigo and in-process jobs send any:
// other launchers answer a failure by killing the remaining ranks.
type Notice struct {
	Kind   NoticeKind
	Rank   int    // the rank that ended or aborted; -1 if the launcher itself ends the job
	Code   int    // the job's exit code
	Reason string // such as "was killed by signal 9 (killed)", or what was given to Abort
}

// A NoticeKind says what a [Notice] is about.
type NoticeKind int

const (
	// RankLost says that a rank ended without Finalize.
	RankLost NoticeKind = iota + 1
	// Aborted says that a rank, or the launcher, aborted the job.
	Aborted
	// ShowState asks for the picture of who waits for whom. Every rank gets it.
	ShowState
)

// A Job is one rank's view of its job. Its methods may be called from any goroutine,
// but all ranks must call Fence equally often.
type Job struct {
	client  Client
	notices <-chan Notice
	secret  []byte
	hosts   []int32 // the host of each rank; nil if there is one host
	nhosts  int
	local   []int
	shared  *sync.Map // values common to the ranks of an in-process job
	cores   int
	library Library
}

// Rank returns this rank's number in the job.
func (j *Job) Rank() int { return j.client.Rank() }

// Size returns the number of ranks in the job.
func (j *Job) Size() int { return j.client.Size() }

// Launcher names what started the job: one of the constants below.
func (j *Job) Launcher() string { return j.client.Name() }

// The values of [Job.Launcher].
const (
	NoLauncher = "none"
	Goroutines = "in-process"
	Mpigo      = "mpigo"
	PMI        = "PMI-1"
	PMIx       = "PMIx"
)

// Secret returns 32 random bytes that the job's ranks share and nobody else knows.
func (j *Job) Secret() []byte { return j.secret }

// ID returns a name for the job that is unique and safe to show, as in a socket's name.
func (j *Job) ID() string {
	sum := sha256.Sum256(append([]byte("job id "), j.secret...))
	return hex.EncodeToString(sum[:8])
}

// Hosts returns the number of hosts. Ranks are on one host if they share
// a kernel, a host name and, on Linux, network and process namespaces.
func (j *Job) Hosts() int { return j.nhosts }

// Host returns the number of a rank's host. Hosts count from 0 in the order of their lowest ranks.
func (j *Job) Host(rank int) int {
	if j.hosts == nil {
		return 0
	}
	return int(j.hosts[rank])
}

// LocalRanks returns the ranks of this host in rising order, this one included.
// The caller must not change the result.
func (j *Job) LocalRanks() []int { return j.local }

// Cores returns the number of cores on which the ranks of this host may run, taken together.
// A rank that its launcher has bound sees only its own in [runtime.NumCPU].
func (j *Job) Cores() int { return j.cores }

// InProcess reports whether all ranks live in this process.
func (j *Job) InProcess() bool { return j.shared != nil }

// Shared returns the value that the ranks of an in-process job hold in common under key.
// Several ranks may call create, but all get the same result.
func (j *Job) Shared(key string, create func() any) any {
	value, ok := j.shared.Load(key)
	if !ok {
		value, _ = j.shared.LoadOrStore(key, create())
	}
	return value
}

// Put publishes a value, which others can get after the next Fence.
// A key is up to 32 letters, digits and dots, and a rank puts it once.
func (j *Job) Put(key string, value []byte) error {
	// Each piece starts with a byte that says whether another follows.
	for i := 0; ; i++ {
		n := min(len(value), MaxValue-1)
		piece := append([]byte{0}, value[:n]...)
		if value = value[n:]; len(value) > 0 {
			piece[0] = 1
		}
		if err := j.client.Put(pieceKey(key, i), piece); err != nil {
			return fmt.Errorf("publishing %s through %s: %w", key, j.Launcher(), err)
		}
		if len(value) == 0 {
			return nil
		}
	}
}

// Get returns the value that rank put before the last Fence. Each call asks the launcher,
// so call it when a peer is first needed and never for all ranks.
func (j *Job) Get(rank int, key string) ([]byte, error) {
	var value []byte
	for i := 0; ; i++ {
		piece, err := j.client.Get(rank, pieceKey(key, i))
		if err == nil && len(piece) == 0 {
			err = errors.New("the value is empty")
		}
		if err != nil {
			return nil, fmt.Errorf("fetching %s of rank %d through %s: %w", key, rank, j.Launcher(), err)
		}
		if value = append(value, piece[1:]...); piece[0] == 0 {
			return value, nil
		}
	}
}

func pieceKey(key string, i int) string { return fmt.Sprintf("%s-%d", key, i) }

// Fence waits until every rank has called it. If ctx ends first the error is a
// [*MissingError], and if the job fails first an [*EndedError].
func (j *Job) Fence(ctx context.Context) error { return j.client.Fence(ctx) }

// Notices returns the channel of the launcher's notices, for one reader. It is never closed.
// At most one notice tells of the job's end, and mpigo ends the rank soon after it.
func (j *Job) Notices() <-chan Notice { return j.notices }

// Lost tells the launcher that this rank has seen peer vanish. Call it before the user can
// see an error, so that mpigo reports the peer's failure and not this rank's reaction to it.
func (j *Job) Lost(peer int) {
	if c, ok := j.client.(*mpigoClient); ok {
		c.lost(peer)
	}
}

// Told tells the launcher that a call has returned the job's failure to the program,
// which mpigo then leaves in peace to run its deferred calls.
func (j *Job) Told() {
	if c, ok := j.client.(*mpigoClient); ok {
		c.told()
	}
}

// Abort ends the job with an exit code and shows the reason, which the caller should not
// print too: mpigo shows only the first. Abort returns, and unless the job is in-process
// the caller then exits with the code.
func (j *Job) Abort(code int, reason string) {
	// The line that shows the reason names the rank, and so does the error of a call.
	before, after, named := strings.Cut(reason, fmt.Sprintf("rank %d: ", j.Rank()))
	if named && (before == "" || strings.HasSuffix(before, ": ")) && !strings.Contains(before, "mpi: ") {
		reason = before + after
	}
	j.client.Abort(code, reason)
}

// FollowAbort is for a rank that hears that another aborts. It reports whether this one must
// exit with the same code, which srun under PMI-1 passes on only if it has killed no rank.
func (j *Job) FollowAbort(code int) bool {
	c, ok := j.client.(*pmiClient)
	return ok && !underHydra() && c.witness.abortAfterExit(control.FailureCode(code))
}

// Finalize tells the launcher that this rank has finished. Only a [Library] makes it wait
// for other ranks. A process that exits without it fails the job.
func (j *Job) Finalize() error {
	if j.library != nil {
		if err := j.library.Finalize(); err != nil {
			return err
		}
	}
	return j.client.Finalize()
}
