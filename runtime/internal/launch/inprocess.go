package launch

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
)

const secretSize = 32

func newSecret() []byte {
	secret := make([]byte, secretSize)
	rand.Read(secret)
	return secret
}

// Single returns a job of one rank, whose Abort prints the reason on standard error.
func Single() *Job {
	job := InProcess(1)[0]
	job.client = singleClient{job.client}
	return job
}

type singleClient struct{ Client }

func (singleClient) Name() string { return NoLauncher }

func (c singleClient) Abort(code int, reason string) {
	PrintAbort(0, reason)
	c.Client.Abort(code, reason)
}

// PrintAbort shows why a rank aborts, for launchers that don't.
func PrintAbort(rank int, reason string) {
	fmt.Fprintf(os.Stderr, "mpi: rank %d aborted the job: %s\n", rank, reason)
}

// InProcess returns the n ranks of a job that lives in this process. Its Abort prints
// nothing: it sends every rank, the caller too, an Aborted notice.
func InProcess(n int) []*Job { return InProcessOn(make([]int, n)) }

// InProcessOn is like [InProcess], but pretends that rank r is on the host labelled hosts[r].
func InProcessOn(hosts []int) []*Job {
	store := &memoryStore{
		values:  map[memoryKey][]byte{},
		notices: make([]chan Notice, len(hosts)),
		arrived: make([]bool, len(hosts)),
		release: make(chan struct{}),
		ended:   make(chan struct{}),
	}
	numbers, count := numberHosts(hosts)
	local := make([][]int, count)
	for rank, host := range numbers {
		local[host] = append(local[host], rank)
	}
	secret, shared := newSecret(), new(sync.Map)
	jobs := make([]*Job, len(hosts))
	for rank := range jobs {
		store.notices[rank] = make(chan Notice, 1)
		jobs[rank] = &Job{
			client: memoryClient{store, rank}, notices: store.notices[rank], secret: secret,
			hosts: numbers, nhosts: count, local: local[numbers[rank]], shared: shared, cores: runtime.NumCPU(),
		}
	}
	return jobs
}

// numberHosts replaces each rank's host label by a number, in order of first appearance.
func numberHosts[Label comparable](labels []Label) (numbers []int32, count int) {
	known := map[Label]int32{}
	for _, label := range labels {
		if _, ok := known[label]; !ok {
			known[label] = int32(len(known))
		}
		numbers = append(numbers, known[label])
	}
	return numbers, len(known)
}

type memoryKey struct {
	rank int
	key  string
}

// A memoryStore stands in for the launcher of an in-process job.
type memoryStore struct {
	notices []chan Notice
	ended   chan struct{} // closed once end is set

	mu      sync.Mutex
	values  map[memoryKey][]byte
	arrived []bool
	waiting int
	release chan struct{} // closed when the current fence completes
	end     *EndedError
}

type memoryClient struct {
	*memoryStore
	rank int
}

func (c memoryClient) Name() string    { return Goroutines }
func (c memoryClient) Rank() int       { return c.rank }
func (c memoryClient) Size() int       { return len(c.notices) }
func (c memoryClient) Finalize() error { return nil }

func (c memoryClient) Put(key string, value []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.values[memoryKey{c.rank, key}] = bytes.Clone(value)
	return nil
}

func (c memoryClient) Get(rank int, key string) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, ok := c.values[memoryKey{rank, key}]
	if !ok {
		return nil, errNoValue
	}
	return value, nil
}

var errNoValue = errors.New("no such value")

func (c memoryClient) Fence(ctx context.Context) error {
	release := c.arrive()
	select {
	case <-release:
		return nil
	case <-c.ended:
	case <-ctx.Done():
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.release != release:
		return nil
	case c.end != nil:
		return c.end
	}
	missing := new(MissingError)
	for rank, arrived := range c.arrived {
		if !arrived {
			missing.Ranks = append(missing.Ranks, rank)
		}
	}
	return missing
}

func (c memoryClient) arrive() chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	release := c.release
	c.arrived[c.rank] = true
	if c.waiting++; c.waiting == len(c.arrived) {
		close(release)
		clear(c.arrived)
		c.waiting, c.release = 0, make(chan struct{})
	}
	return release
}

func (c memoryClient) Abort(code int, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.end != nil {
		return
	}
	c.end = &EndedError{Notice{Kind: Aborted, Rank: c.rank, Code: code, Reason: reason}}
	close(c.ended)
	for _, notices := range c.notices {
		notices <- c.end.Notice
	}
}
