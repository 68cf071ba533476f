package coll

import (
	"errors"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/errs"
)

func TestChoice(t *testing.T) {
	oneHost := place{}
	blocked := place{host: func(rank int) int { return rank / 4 }}
	dealt := place{host: func(rank int) int { return rank % 2 }}
	for _, test := range []struct {
		setting  string
		place    place
		bytes    int
		anyOrder bool
		want     algorithm
	}{
		{"", oneHost, inlineMax, false, allreduceInline},
		{"", oneHost, inlineMax + 1, false, allreduceDoubling},
		{"", oneHost, halvingMin, false, allreduceHalving},
		{"", blocked, halvingMin, false, allreduceHosts},
		{"", dealt, halvingMin, true, allreduceHosts},
		{"", dealt, 8, false, allreduceDoubling},
		{"allreduce.halving", oneHost, 8, false, allreduceHalving},
		{"bcast.tree", oneHost, 8, false, allreduceInline},
		{" ^inline, hosts", blocked, 8, false, allreduceDoubling},
		{"^allreduce.doubling", oneHost, inlineMax + 1, false, allreduceHalving},
	} {
		as, err := Select(test.setting)
		if err != nil {
			t.Fatal(err)
		}
		s := situation{g: newGroup(0, 8, test.place, as), bytes: test.bytes, anyOrder: test.anyOrder}
		if got := as.choose(allreduces, s); got != test.want {
			t.Errorf("%q with %d bytes: got %s, want %s", test.setting, test.bytes, got.name(), test.want.name())
		}
	}
}

func TestBadSettings(t *testing.T) {
	for setting, want := range map[string]string{
		"bcast.fast":             `unknown algorithm "bcast.fast"; the valid ones are barrier.hosts, `,
		"tree,^ring":             `^ goes at the start`,
		"bcast.inline":           "allow one of bcast.scatter, bcast.tree",
		"^tree,scatter.direct":   "allow one of scatter.direct, scatter.tree",
		"^doubling,barrier.tree": "allow one of barrier.tree, barrier.doubling",
	} {
		if _, err := Select(setting); !errors.Is(err, errs.ErrArgument) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", setting, err, want)
		}
	}
}

func TestOnlyLeadersCrossBetweenHosts(t *testing.T) {
	const size, hosts = 40, 4
	for _, host := range []func(int) int{func(rank int) int { return rank / 10 }, func(rank int) int { return rank % hosts }} {
		crossings := 0
		for rank := range size {
			for _, s := range newGroup(rank, size, place{host: host}, Algorithms{}).steps {
				if s.dest != none && host(s.dest) != host(rank) {
					crossings++
				}
			}
		}
		if want := hosts * 2; crossings != want {
			t.Errorf("%d messages of a barrier cross between hosts, want %d", crossings, want)
		}
	}
}
