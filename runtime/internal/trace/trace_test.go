package trace_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mpivet/mpivet/internal/report"
	"github.com/mpivet/mpivet/runtime/internal/comm"
	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/internal/setup"
	"github.com/mpivet/mpivet/runtime/internal/testkit"
	"github.com/mpivet/mpivet/runtime/mpi"
	"github.com/mpivet/mpivet/runtime/mpifile"
)

type event struct {
	Name, Cat, Ph string
	Pid, Tid      int
	Ts, Dur       float64
	ID            int64
	Args          struct{ Calls int }
}

func nanos(micros float64) int64 { return int64(math.Round(micros * 1000)) }

// A recording is what a job has left.
type recording struct {
	profile, page string
	events        []event
}

// record runs three ranks, of which the last is on a host whose clock is a day behind.
// Only rank 0 is told to record, as under a launcher that does not pass variables on.
func record(t *testing.T, fn func(c *mpi.Comm) error) (r recording) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a trace.json")
	var wg sync.WaitGroup
	for rank, place := range launch.InProcessOn([]int{0, 0, 1}) {
		wg.Go(func() {
			env, err := comm.Init(func(c *setup.Config) {
				if c.Job, c.Strict = place, false; rank == 0 {
					c.Trace.Profile, c.Trace.File, c.Trace.Show = true, path, func(text string) { r.profile += text }
				} else if rank == 2 {
					c.Trace.Clock = func() time.Time { return time.Now().Add(-24 * time.Hour) }
				}
			})
			if err == nil {
				if err = fn((*mpi.Comm)(env.World())); err != nil {
					place.Abort(1, err.Error())
				}
				err = errors.Join(err, env.Finalize())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	data, _ := os.ReadFile(path)
	var page strings.Builder
	warnings, err := report.Write(&page, "", bytes.NewReader(data))
	if err = errors.Join(err, json.Unmarshal(data, &r.events)); err != nil || warnings != nil {
		t.Fatal(err, warnings)
	}
	r.page = page.String()
	r.check(t)
	return r
}

// check holds a trace to what Perfetto needs: a thread's slices nest, and
// each arrow leads forwards in time from inside one slice to inside another.
func (r *recording) check(t *testing.T) {
	t.Helper()
	events := slices.Clone(r.events)
	slices.SortStableFunc(events, func(a, b event) int { return int(nanos(a.Ts) - nanos(b.Ts)) })
	ends, arrows := map[int][]int64{}, map[int64]bool{}
	for _, e := range events {
		at, stack := nanos(e.Ts), ends[e.Tid]
		for len(stack) > 0 && stack[len(stack)-1] < at {
			stack = stack[:len(stack)-1]
		}
		good := at < int64(time.Hour)
		switch e.Ph {
		case "X":
			end := at + nanos(e.Dur)
			good = good && (len(stack) == 0) == (e.Cat == "mpi") && (len(stack) == 0 || end <= stack[len(stack)-1])
			stack = append(stack, end)
		case "B":
			stack = append(stack, math.MaxInt64)
		case "E":
			good, stack = len(stack) > 0, nil
		case "s", "f":
			good = good && len(stack) > 0 && arrows[e.ID] == (e.Ph == "f")
			if arrows[e.ID] = true; e.Ph == "f" {
				delete(arrows, e.ID)
			}
		}
		if ends[e.Tid] = stack; !good {
			t.Fatalf("out of place: %+v", e)
		}
	}
	if len(arrows) > 0 {
		t.Errorf("%d arrows lead nowhere", len(arrows))
	}
}

// row returns the columns of a site in the profile and on the page.
func (r *recording) row(t *testing.T, site string) (profile, page []string) {
	t.Helper()
	site = regexp.QuoteMeta(site)
	profile = regexp.MustCompile(`(\d+) +(\S+ \S?B) +(\S+) +(\S+)  ` + site).FindStringSubmatch(r.profile)
	page = regexp.MustCompile(`<td>` + site + `.*?</td>` + strings.Repeat(`<td>(.*?)</td>`, 4)).FindStringSubmatch(r.page)
	if profile == nil || page == nil {
		t.Fatalf("%s is not on the page, or not in\n%s", site, r.profile)
	}
	return profile[1:], page[1:]
}

func errOf[T any](_ T, err error) error { return err }

func TestWaitsForALatePartner(t *testing.T) {
	const delay = 20 * time.Millisecond
	long := make([]byte, 1<<20)
	recv := func(c *mpi.Comm, peer int) error { return errOf(c.Recv(new([]byte), peer, 0)) }
	send := func(c *mpi.Comm, peer int) error { return c.Send([]byte{1}, peer, 0) }
	type side = func(c *mpi.Comm, peer int) error
	sum := func(c *mpi.Comm, _ int) error { return c.Allreduce(1, new(int), mpi.Sum) }
	ibarrier := func(c *mpi.Comm, _ int) error { return errOf(c.Ibarrier().Wait()) }
	split := func(c *mpi.Comm, _ int) error { return errOf(c.Split(0, 0)) }
	exchange := func(c *mpi.Comm, peer int) error {
		return errOf(c.Sendrecv(long, peer, 0, new([]byte), peer, 0))
	}
	for _, test := range []struct {
		call        string
		early, late side
	}{
		{"Recv", recv, send},
		{"Probe", func(c *mpi.Comm, peer int) error { return errors.Join(errOf(c.Probe(peer, 0)), recv(c, peer)) }, send},
		{"Wait", func(c *mpi.Comm, peer int) error { return errOf(c.Irecv(new([]byte), peer, 0).Wait()) }, send},
		{"Ssend", func(c *mpi.Comm, peer int) error { return c.Ssend(long[:1], peer, 0) }, recv},
		{"Send", func(c *mpi.Comm, peer int) error { return c.Send(long, peer, 0) }, recv},
		{"WaitAll", func(c *mpi.Comm, peer int) error { return mpi.WaitAll(c.Isend(long, peer, 0)) }, recv},
		{"Sendrecv", exchange, exchange},
		{"Allreduce", sum, sum},
		{"Wait", ibarrier, ibarrier},
		{"Split", split, split},
	} {
		for _, late := range []int{0, 2} {
			var early sync.Map
			r := record(t, func(world *mpi.Comm) error {
				c, err := func() (*mpi.Comm, error) { return world.Named("Pair()").Split(world.Rank()%2, 0) }()
				switch rank := world.Rank(); {
				case err != nil || rank == 1:
					return err
				case rank != late:
					early.Store(0, (*comm.Comm)(c).Env())
					return test.early(c, 1-c.Rank())
				}
				for parked := 0; parked == 0; time.Sleep(delay) {
					if env, ok := early.Load(0); ok {
						_, parked = env.(*comm.Env).Engine().Counts()
					}
				}
				return test.late(c, 1-c.Rank())
			})
			profile, page := r.row(t, test.call+" at ")
			for _, waiting := range []string{profile[3], page[3]} {
				// The rest allows for the difference between the clocks.
				if d, _ := time.ParseDuration(waiting); d < delay/2 {
					t.Errorf("%s: with rank %d late, %s of waiting in\n%s", test.call, late, waiting, r.profile)
				}
			}
		}
	}
}

func TestCountsAgree(t *testing.T) {
	const rounds = 2500 // several batches of records, and several buffers of events
	r := record(t, func(c *mpi.Comm) error {
		var wg sync.WaitGroup
		errs := make([]error, 3)
		for i := range errs {
			own, err := c.Dup()
			wg.Go(func() {
				defer own.Free()
				for round := 0; round < rounds && err == nil; round++ {
					var x, y [5]int32
					_, err = own.Sendrecv(&x, (c.Rank()+1)%3, 0, &y, (c.Rank()+2)%3, 0) // @sendrecv
					if i == 0 && err == nil {
						err = own.Allreduce(&x, &y, mpi.Sum) // @allreduce
					}
				}
				errs[i] = err
			})
		}
		wg.Wait()
		return errors.Join(errs...)
	})
	for site, want := range map[string]string{
		"Sendrecv at " + testkit.Line("sendrecv"):   "[22500 900 kB]",
		"Allreduce at " + testkit.Line("allreduce"): "[7500 150 kB]",
	} {
		if profile, page := r.row(t, site); fmt.Sprint(profile[:2]) != want || !slices.Equal(profile, page) {
			t.Errorf("%s: the profile has %v and the page %v, want both alike and %s", site, profile, page, want)
		}
	}
}

func TestPollsAreJoinedAndTagsStayText(t *testing.T) {
	const polls, tag = 3000, "\"</script>\n\\é"
	r := record(t, func(c *mpi.Comm) error {
		for i := 0; i < polls && c.Rank() == 0; i++ {
			c.Iprobe(1, 0)
		}
		return c.BarrierTag(tag)
	})
	var calls, slices, barriers int
	for _, e := range r.events {
		if e.Name == "Iprobe" && e.Ph != "B" {
			calls, slices = calls+max(e.Args.Calls, 1), slices+1
		} else if e.Name == fmt.Sprintf("BarrierTag(%q)", tag) && e.Ph != "B" {
			barriers++
		}
	}
	if calls != polls || slices > polls/2 || barriers != 3 {
		t.Errorf("%d polls in %d slices, and %d barriers", calls, slices, barriers)
	}
}

func TestExchangeHasArrows(t *testing.T) {
	r := record(t, func(c *mpi.Comm) error {
		x, err := mpi.NewExchange(c, mpi.SendTo(make([]byte, 100), (c.Rank()+1)%3, 0), mpi.RecvFrom(make([]byte, 100), (c.Rank()+2)%3, 0))
		if err != nil {
			return err
		}
		return errors.Join(x.Run(), errOf(x.Start().Wait()), x.Free())
	})
	if profile, _ := r.row(t, "Exchange.Run at "); profile[1] != "600 B" || !slices.ContainsFunc(r.events, func(e event) bool { return e.Ph == "f" }) {
		t.Errorf("no arrows, or the wrong bytes in\n%s", r.profile)
	}
}

func TestFilesAndAccessesHaveBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data")
	r := record(t, func(c *mpi.Comm) error {
		call := (*comm.Comm)(c).Enter("Get")
		call.Accessed(1, c.Rank(), 77)
		call.Exit(nil)
		f, err := mpifile.Create(c, path)
		return errors.Join(err, f.WriteOrdered(make([]byte, 1000)), f.Close())
	})
	if profile, page := r.row(t, "File.WriteOrdered at "); profile[1] != "3 kB" || page[1] != "3 kB" {
		t.Errorf("the profile has %v, and the page %v", profile, page)
	}
	if !strings.Contains(r.page, "[1,2,77,1,") {
		t.Error("the matrix lacks an access")
	}
}
