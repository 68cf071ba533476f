package tcp

import (
	"bytes"
	"context"
	"io"
	"net"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mpivet/mpivet/internal/settings"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/transporttest"
)

func TestConformance(t *testing.T) { transporttest.Run(t, Component) }

// Other systems have only the portable poller.
func TestConformanceOfPumps(t *testing.T) {
	c := Component
	c.Open = func(_ context.Context, cfg transport.Config) (transport.Transport, error) {
		return open(cfg, newPumpPoller)
	}
	transporttest.Run(t, c)
}

// A rank is an endpoint with what it has received.
type rank struct {
	*endpoint
	recorder
	woken chan struct{}
}

func start(t *testing.T, hosts ...int) (ranks []*rank) {
	for _, job := range launch.InProcessOn(hosts) {
		r := &rank{woken: make(chan struct{}, 1)}
		opened, err := Component.Open(t.Context(), transport.Config{Job: job, Wake: func() {
			select {
			case r.woken <- struct{}{}:
			default:
			}
		}})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { opened.Close(false) })
		r.endpoint = opened.(*endpoint)
		r.Connect(t.Context())
		ranks = append(ranks, r)
	}
	return ranks
}

// next waits for the rank's next event.
func (r *rank) next(t *testing.T) string {
	t.Helper()
	for len(r.events) == 0 {
		if !r.Poll(&r.recorder) && r.Arm() {
			select {
			case <-r.woken:
			case <-time.After(time.Minute):
				t.Fatal("nothing arrived")
			}
		}
	}
	event := r.events[0]
	r.events = r.events[1:]
	return event
}

func (r *rank) want(t *testing.T, prefix string) {
	t.Helper()
	if got := r.next(t); !strings.HasPrefix(got, prefix) {
		t.Fatalf("got %q, want %q", got, prefix)
	}
}

func (r *rank) say(peer int, text string) { r.Send(peer, new(transport.Header), []byte(text)) }

func (r *rank) dialRaw(t *testing.T) *net.TCPConn {
	t.Helper()
	conn, err := net.DialTCP("tcp", nil, r.listeners[0].Addr().(*net.TCPAddr))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return conn
}

func TestOneHostListensOnLoopbackAndConnectsOnFirstUse(t *testing.T) {
	r := start(t, 0, 0, 0)
	if l := r[0].listeners; len(l) != 1 || !l[0].Addr().(*net.TCPAddr).IP.IsLoopback() {
		t.Errorf("listening on %v", r[0].own)
	}
	r[1].say(0, "hi")
	r[0].want(t, "frame 0 from 1: hi")
	if len(r[0].allPeers()) != 1 || len(r[2].allPeers()) != 0 {
		t.Error("rank 2 was connected without being used")
	}
}

func TestBothSidesDialAtOnce(t *testing.T) {
	for i := range 40 {
		r := start(t, 0, i%2)
		r[0].say(1, "a")
		r[1].say(0, "b")
		r[1].want(t, "frame 0 from 0: a")
		r[0].want(t, "frame 0 from 1: b")
	}
}

// A rank that closes while a connection is being made must not look dead.
func TestCloseWhileConnecting(t *testing.T) {
	for i := range 150 {
		r := start(t, 0, i/2%2)
		stays, leaves := r[i%2], r[1-i%2]
		if i/4%2 == 0 {
			leaves.say(i%2, "last")
		} else {
			stays.say(1-i%2, "unwanted")
		}
		for range i % 50 {
			runtime.Gosched()
		}
		if err := leaves.Close(true); err != nil {
			t.Fatal(err)
		}
		if i/4%2 == 0 {
			stays.want(t, "frame")
		}
		for range 20 {
			runtime.Gosched()
			stays.Poll(&stays.recorder)
		}
		if len(stays.events) > 0 {
			t.Fatalf("round %d: %v", i, stays.events)
		}
		stays.Close(false)
	}
}

func TestStrangersAreDropped(t *testing.T) {
	r := start(t, 0, 0)
	hello := func(secret []byte, from, to int) []byte {
		var sent bytes.Buffer
		(&handshake{conn: struct {
			io.Reader
			io.Writer
		}{strings.NewReader(""), &sent}, secret: secret}).greet(from, to)
		return sent.Bytes()
	}
	secret := r[0].job.Secret()
	for name, data := range map[string][]byte{
		"garbage":         bytes.Repeat([]byte("garbage "), 1000),
		"oversized frame": record(kindFrame, 1<<24-1, make([]byte, 1000)),
		"wrong secret":    hello([]byte("guess"), 0, 1),
		"wrong listener":  hello(secret, 1, 0),
		"unknown rank":    hello(secret, 2, 1),
		"cut short":       hello(secret, 0, 1)[:20],
	} {
		conn := r[1].dialRaw(t)
		conn.Write(data)
		conn.CloseWrite()
		if answer, _ := io.ReadAll(conn); len(answer) > 0 {
			t.Errorf("%s was answered", name)
		}
	}

	// A recorded hello is answered, but its sender can't go on.
	replay := r[1].dialRaw(t)
	replay.Write(slices.Concat(hello(secret, 0, 1), make([]byte, proofSize), frame("forged")))
	io.Copy(io.Discard, replay)

	// Callers that say nothing are pushed out, oldest first.
	oldest := r[1].dialRaw(t)
	for range maxStrays {
		r[1].dialRaw(t)
	}
	io.Copy(io.Discard, oldest)

	r[0].say(1, "real")
	r[1].want(t, "frame 0 from 0: real")
}

func TestPeerThatIsGoneBeforeFirstUse(t *testing.T) {
	t.Parallel()
	r := start(t, 0, 1, 1)
	r[1].Close(false)
	r[0].say(1, "")
	r[2].say(1, "")
	r[0].want(t, "lost 1: can't connect")
	r[2].want(t, "lost 1: can't connect")
}

func TestBadSettings(t *testing.T) {
	for variable, value := range map[string]string{settings.TCPTimeout.Name: "15", settings.TCPInterface.Name: "nonesuch0"} {
		t.Run(variable, func(t *testing.T) {
			t.Setenv(variable, value)
			_, err := Component.Open(t.Context(), transport.Config{Job: launch.Single()})
			if err == nil || !strings.Contains(err.Error(), variable) {
				t.Errorf("got %v", err)
			}
		})
	}
}
