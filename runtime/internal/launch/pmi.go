package launch

import (
	"bufio"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mpivet/mpivet/internal/control"
)

// A pmiClient speaks version 1 of the Process Management Interface: lines of key=value
// words, one answer to each request. Hydra and Slurm's pmi2 plugin both serve it.
type pmiClient struct {
	rank, size int
	store      string // the name of the job's key-value space
	requests   io.Writer
	finalized  atomic.Bool
	witness    *witness

	asking  sync.Mutex // held from a request to its answer
	answers *bufio.Reader
	reading chan pmiLine // the read in progress, if any
}

func joinPMI(ctx context.Context) (*Job, error) {
	rank, size, err := rankAndSize("PMI_RANK", "PMI_SIZE")
	if err != nil {
		return nil, err
	}
	fd, err := strconv.ParseUint(os.Getenv("PMI_FD"), 10, 31)
	if err != nil {
		return nil, fmt.Errorf("PMI_FD=%q is not a descriptor", os.Getenv("PMI_FD"))
	}
	conn, err := inherit(uintptr(fd), os.ModeSocket)
	if err != nil {
		return nil, fmt.Errorf("can't reach the launcher through PMI_FD: %w", err)
	}
	c := &pmiClient{rank: rank, size: size, requests: conn, answers: bufio.NewReader(conn)}
	if err := c.greet(ctx); err != nil {
		return nil, fmt.Errorf("greeting the launcher through PMI-1: %w", err)
	}
	c.witness = startWitness(rank, conn)
	c.signIn(ctx)
	return survey(ctx, c, hostIdentity(), ownCores())
}

func (c *pmiClient) greet(ctx context.Context) error {
	if _, err := c.ask(ctx, "response_to_init", "cmd=init pmi_version=1 pmi_subversion=1"); err != nil {
		return err
	}
	answer, err := c.ask(ctx, "my_kvsname", "cmd=get_my_kvsname")
	c.store = answer["kvsname"]
	return err
}

// ask sends a request and returns the words of its answer, whose command must be want.
func (c *pmiClient) ask(ctx context.Context, want, format string, args ...any) (map[string]string, error) {
	answer, err := c.exchange(ctx, fmt.Sprintf(format, args...))
	if err != nil {
		return nil, err
	}
	return parsePMI(answer, want)
}

// exchange sends a line and returns the line that answers it.
func (c *pmiClient) exchange(ctx context.Context, request string) (string, error) {
	c.asking.Lock()
	defer c.asking.Unlock()
	if _, err := fmt.Fprintln(c.requests, request); err != nil {
		return "", err
	}
	// A read can't be interrupted, so one that outlives its request serves the next.
	if c.reading == nil {
		reading := make(chan pmiLine, 1)
		c.reading = reading
		go func() {
			line, err := c.answers.ReadSlice('\n')
			reading <- pmiLine{string(line), err}
		}()
	}
	select {
	case <-ctx.Done():
		return "", new(MissingError)
	case line := <-c.reading:
		c.reading = nil
		if line.err != nil {
			return "", fmt.Errorf("no answer from the launcher: %w", line.err)
		}
		return line.text, nil
	}
}

type pmiLine struct {
	text string
	err  error
}

// parsePMI splits an answer into words. Servers differ in their order, and in whether success has an rc.
func parsePMI(line, want string) (map[string]string, error) {
	words := map[string]string{}
	for word := range strings.FieldsSeq(line) {
		key, value, _ := strings.Cut(word, "=")
		words[key] = value
	}
	if rc, ok := words["rc"]; words["cmd"] != want || ok && rc != "0" {
		return words, fmt.Errorf("the launcher answered %q", strings.TrimSpace(line))
	}
	return words, nil
}

func (c *pmiClient) Name() string { return PMI }
func (c *pmiClient) Rank() int    { return c.rank }
func (c *pmiClient) Size() int    { return c.size }

func (c *pmiClient) Put(key string, value []byte) error {
	_, err := c.ask(context.Background(), "put_result", "cmd=put kvsname=%s key=mpivet-%d-%s value=%x", c.store, c.rank, key, value)
	return err
}

func (c *pmiClient) Get(rank int, key string) ([]byte, error) {
	answer, err := c.ask(context.Background(), "get_result", "cmd=get kvsname=%s key=mpivet-%d-%s", c.store, rank, key)
	if err != nil {
		return nil, err
	}
	return hex.DecodeString(answer["value"])
}

func (c *pmiClient) Fence(ctx context.Context) error {
	_, err := c.ask(ctx, "barrier_out", "cmd=barrier_in")
	return err
}

// Abort does not wait its turn, since another request may be holding the connection.
func (c *pmiClient) Abort(code int, reason string) {
	PrintAbort(c.rank, reason)
	if c.finalized.Load() {
		return
	}
	time.Sleep(OutputDelay)
	if code = control.FailureCode(code); !c.witness.abortAfterExit(code) {
		fmt.Fprintf(c.requests, "cmd=abort exitcode=%d\n", code)
	}
}

func (c *pmiClient) Finalize() error {
	if c.finalized.Swap(true) {
		return nil
	}
	c.witness.dismiss()
	_, err := c.ask(context.Background(), "finalize_ack", "cmd=finalize")
	return err
}
