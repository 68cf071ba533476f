package connect

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/launch"
	"github.com/mpivet/mpivet/runtime/transport"
	"github.com/mpivet/mpivet/runtime/transport/inproc"
)

// openAll connects each job with cfg's other settings.
func openAll(t *testing.T, jobs []*launch.Job, cfg Config) ([][]Link, []error) {
	links, errs := make([][]Link, len(jobs)), make([]error, len(jobs))
	var all sync.WaitGroup
	for i, job := range jobs {
		cfg := cfg
		cfg.Job = job
		all.Go(func() {
			plan, err := Agree(t.Context(), cfg)
			if errs[i] = err; err == nil {
				links[i], errs[i] = plan.Open(t.Context(), func() {})
			}
			for _, link := range links[i] {
				t.Cleanup(func() { link.Transport.Close(true) })
			}
		})
	}
	all.Wait()
	return links, errs
}

func TestRanksThatWereStartedDifferently(t *testing.T) {
	components := []transport.Component{{Name: "near"}, {Name: "far"}}
	for want, second := range map[string]Config{
		"": {Components: components, Transports: "far, near"},
		"MPIVET_STRICT is false there and true here":       {Components: components, Strict: true},
		`MPIVET_TRANSPORT is "" there and "^near" here`:    {Components: components, Transports: "^near"},
		"the transports are near, far there and near here": {Components: components[:1]},
	} {
		jobs := launch.InProcess(2)
		var first sync.WaitGroup
		first.Go(func() { Agree(t.Context(), Config{Job: jobs[0], Components: components}) })
		second.Job = jobs[1]
		_, err := Agree(t.Context(), second)
		if first.Wait(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

type unconnectable struct{ transport.Transport }

func (unconnectable) Connect(context.Context) error { return errors.New("no route") }

func TestChoiceOfTransports(t *testing.T) {
	for _, test := range []struct {
		name, setting string
		hosts         []int
		fault         string // on rank 1 of "near"
		opened        string
		routes        string // from rank 0 to the others
		warning, err  string
	}{
		{name: "by priority", hosts: []int{0, 0, 0}, opened: "near", routes: "near near"},
		{name: "for each peer", hosts: []int{0, 0, 1}, opened: "far near", routes: "near far"},
		{name: "nobody is near", hosts: []int{0, 1}, opened: "far", routes: "far"},
		{name: "one rank", hosts: []int{0}},
		{name: "excluded", setting: "^near", hosts: []int{0, 0}, opened: "far", routes: "far"},
		{name: "opted in", setting: "extra", hosts: []int{0, 0}, opened: "extra", routes: "extra"},
		{name: "can't open", hosts: []int{0, 0, 0}, fault: "open", opened: "far near", routes: "far far",
			warning: "the near transport can't start on rank 1: no memory; going on without it"},
		{name: "can't connect", hosts: []int{0, 0, 0}, fault: "connect", opened: "far near", routes: "far far",
			warning: "the near transport can't start on rank 1: no route; going on without it"},
		{name: "the only one fails", setting: "near", hosts: []int{0, 0}, fault: "open", opened: "near", err: "rank 1: no memory"},
		{name: "hosts left apart", setting: "near", hosts: []int{0, 1}, err: "leaves no transport"},
		{name: "unknown", setting: "nigh", hosts: []int{0, 0}, err: "the valid names are extra, near, far"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var mu sync.Mutex
			var opened, warnings []string
			fake := func(c transport.Component) transport.Component {
				c.Open = func(ctx context.Context, cfg transport.Config) (transport.Transport, error) {
					mu.Lock()
					defer mu.Unlock()
					opened = append(opened, c.Name)
					tr, err := inproc.Component.Open(ctx, cfg)
					switch faulty := c.Name == "near" && cfg.Job.Rank() == 1; {
					case faulty && test.fault == "open":
						return nil, errors.New("no memory")
					case faulty && test.fault == "connect":
						return unconnectable{tr}, nil
					}
					return tr, err
				}
				return c
			}
			links, errs := openAll(t, launch.InProcessOn(test.hosts), Config{
				Transports: test.setting,
				Components: []transport.Component{
					fake(transport.Component{Name: "extra", OptIn: true}),
					fake(transport.Component{Name: "near", OneHost: true}),
					fake(transport.Component{Name: "far"}),
				},
				Warn: func(text string) { warnings = append(warnings, text) },
			})
			for rank, err := range errs {
				if (err == nil) != (test.err == "") || err != nil && !strings.Contains(err.Error(), test.err) {
					t.Fatalf("rank %d got the error %v, want %q", rank, err, test.err)
				}
			}
			var routes []string
			for rank := 1; rank < len(links) && test.err == ""; rank++ {
				i := slices.IndexFunc(links[0], func(l Link) bool { return !l.OneHost || test.hosts[rank] == test.hosts[0] })
				routes = append(routes, links[0][i].Name)
			}
			slices.Sort(opened)
			got := []string{strings.Join(slices.Compact(opened), " "), strings.Join(routes, " "), strings.Join(warnings, "\n")}
			if want := []string{test.opened, test.routes, test.warning}; !slices.Equal(got, want) {
				t.Errorf("opened, routes and warnings are %q, want %q", got, want)
			}
		})
	}
}
