package launch

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/mpivet/mpivet/internal/control"
)

// An mpigoClient talks to mpigo over two inherited pipes.
type mpigoClient struct {
	rank, size int
	requests   *os.File
	asking     sync.Mutex // held from a request to its answer
	answers    chan []byte
	notices    chan Notice
	ended      chan struct{} // closed once end is set
	end        *EndedError
	telling    sync.Once
}

func joinMpigo(ctx context.Context) (*Job, error) {
	var version int
	var in, out uintptr
	pipes := os.Getenv(control.PipesVar)
	os.Unsetenv(control.PipesVar) // programs that this rank starts are not part of the job
	_, err := fmt.Sscanf(pipes, control.PipesFormat, &version, &in, &out)
	if err != nil || version != control.Version {
		return nil, fmt.Errorf("mpigo and this program come from versions of mpivet that can't talk to "+
			"each other (%s=%s); use the mpigo of the version in the program's go.mod", control.PipesVar, pipes)
	}
	c := &mpigoClient{answers: make(chan []byte, 1), notices: make(chan Notice, 2), ended: make(chan struct{})}
	if c.rank, c.size, err = rankAndSize(control.RankVar, control.SizeVar); err != nil {
		return nil, err
	}
	replies, err := inherit(in, os.ModeNamedPipe)
	if err == nil {
		c.requests, err = inherit(out, os.ModeNamedPipe)
	}
	if err != nil {
		return nil, fmt.Errorf("can't reach mpigo: %w", err)
	}
	go c.listen(bufio.NewReader(replies))
	if _, err := c.ask(control.Message{Kind: control.Join, Code: os.Getpid()}); err != nil {
		return nil, err
	}
	// All ranks are on one host, whatever namespaces their wrappers have made.
	job, err := survey(ctx, c, [identitySize]byte{}, ownCores())
	job.notices = c.notices
	return job, err
}

// listen runs for the life of the process, which it ends if mpigo dies.
func (c *mpigoClient) listen(r *bufio.Reader) {
	for {
		m, err := control.Read(r)
		if err != nil {
			os.Exit(1)
		}
		switch m.Kind {
		case control.Answer:
			c.answers <- m.Value
		case control.ShowState:
			if len(c.notices) == 0 { // leave room for the notice of the end
				c.notices <- Notice{Kind: ShowState}
			}
		case control.RankEnded:
			c.endWith(RankLost, m)
		case control.Abort:
			c.endWith(Aborted, m)
		}
	}
}

func (c *mpigoClient) endWith(kind NoticeKind, m control.Message) {
	if c.end == nil {
		c.end = &EndedError{Notice{Kind: kind, Rank: m.Rank, Code: m.Code, Reason: string(m.Value)}}
		close(c.ended)
		c.notices <- c.end.Notice
		if os.Getenv("GOCOVERDIR") != "" {
			exitOnSIGTERM()
		}
	}
}

// exitOnSIGTERM saves the coverage of a rank that computes when its job fails. Go writes
// that in os.Exit, but not when the signal that mpigo sends next ends the process.
func exitOnSIGTERM() {
	terminated := make(chan os.Signal, 1)
	signal.Notify(terminated, syscall.SIGTERM)
	go func() {
		<-terminated
		time.Sleep(time.Second) // for the program's own handler
		os.Exit(1)
	}()
}

func (c *mpigoClient) tell(m control.Message) error { return control.Write(c.requests, m) }

func (c *mpigoClient) ask(m control.Message) ([]byte, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if err := c.tell(m); err != nil {
		return nil, err
	}
	return <-c.answers, nil
}

func (c *mpigoClient) Name() string { return Mpigo }
func (c *mpigoClient) Rank() int    { return c.rank }
func (c *mpigoClient) Size() int    { return c.size }

func (c *mpigoClient) Put(key string, value []byte) error {
	return c.tell(control.Message{Kind: control.Put, Key: key, Value: value})
}

func (c *mpigoClient) Get(rank int, key string) ([]byte, error) {
	value, err := c.ask(control.Message{Kind: control.Get, Rank: rank, Key: key})
	if err == nil && len(value) == 0 {
		err = errNoValue
	}
	return value, err
}

func (c *mpigoClient) Fence(ctx context.Context) error {
	c.asking.Lock()
	defer c.asking.Unlock()
	if err := c.tell(control.Message{Kind: control.Fence}); err != nil {
		return err
	}
	var cause error
	select {
	case <-c.answers:
		return nil
	case <-c.ended:
		cause = c.end
	case <-ctx.Done():
	}
	if err := c.tell(control.Message{Kind: control.Withdraw}); err != nil {
		return err
	}
	absent := control.DecodeRanks(<-c.answers)
	switch {
	case len(absent) == 0: // the fence completed meanwhile
		return nil
	case cause != nil:
		return cause
	}
	return &MissingError{Ranks: absent}
}

func (c *mpigoClient) lost(peer int) { c.tell(control.Message{Kind: control.Lost, Rank: peer}) }

func (c *mpigoClient) told() { c.telling.Do(func() { c.tell(control.Message{Kind: control.Told}) }) }

func (c *mpigoClient) Abort(code int, reason string) {
	c.requests.SetWriteDeadline(time.Now().Add(AbortPatience))
	if c.tell(control.Message{Kind: control.Abort, Code: code, Value: []byte(reason)}) != nil {
		PrintAbort(c.rank, reason)
	}
}

func (c *mpigoClient) Finalize() error { return c.tell(control.Message{Kind: control.Finalize}) }
