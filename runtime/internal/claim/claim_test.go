package claim

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mpivet/mpivet/runtime/internal/errs"
	"github.com/mpivet/mpivet/runtime/internal/runs"
	"github.com/mpivet/mpivet/runtime/internal/site"
)

func randomSets(random *rand.Rand, n int) (sets []runs.Set) {
	memory := make([]byte, 4000)
	for range n {
		var b runs.Builder
		b.Add(random.IntN(len(memory)-200), random.IntN(8), 1+random.IntN(4), 40)
		sets = append(sets, b.In(memory))
	}
	return sets
}

func conflicts(held []*Claim, c *Claim) bool {
	return slices.ContainsFunc(held, func(h *Claim) bool { return (h.Write || c.Write) && h.Memory.Overlaps(c.Memory) })
}

func TestClaimsAgainstAList(t *testing.T) {
	table, random := NewTable(nil, false), rand.New(rand.NewPCG(3, 4))
	sets := randomSets(random, 1000)
	var held []*Claim
	for range 20_000 {
		if len(held) > 0 && random.IntN(4) == 0 {
			i := random.IntN(len(held))
			table.Release(held[i])
			held = slices.Delete(held, i, i+1)
			continue
		}
		c := &Claim{Memory: sets[random.IntN(len(sets))], Write: random.IntN(2) == 0, Call: new(site.Call)}
		conflict := conflicts(held, c)
		if err := table.Take(c); (err != nil) != conflict {
			t.Fatalf("claiming beside %d others gave %v", len(held), err)
		}
		if !conflict {
			held = append(held, c)
		}
	}
}

func TestGroupsAgainstAList(t *testing.T) {
	table, random := NewTable(nil, false), rand.New(rand.NewPCG(5, 6))
	groups := make([]Group, 30)
	for i, memory := range randomSets(random, 6*len(groups)) {
		g, c := &groups[i%len(groups)], &Claim{Memory: memory, Write: random.IntN(2) == 0, Call: new(site.Call)}
		if want := conflicts(g.claims, c); (g.Add(c) != nil) != want {
			t.Fatalf("a claim conflicts with its group: got %v", !want)
		}
	}
	for range 5000 {
		g := &groups[random.IntN(len(groups))]
		if slices.Contains(table.groups, g) {
			table.ReleaseGroup(g)
			continue
		}
		want := slices.ContainsFunc(table.groups, func(other *Group) bool {
			return slices.ContainsFunc(g.claims, func(c *Claim) bool { return conflicts(other.claims, c) })
		})
		if err := table.TakeGroup(g); (err != nil) != want {
			t.Fatalf("taking a group beside %d others gave %v", len(table.groups), err)
		}
	}
}

func TestStrictModeHashesOnlyAViewsElements(t *testing.T) {
	table, memory := NewTable(nil, true), make([]byte, 4000)
	var b runs.Builder
	b.Add(0, 1, 2000, 2)
	view := b.In(memory)
	for index, want := range map[int]error{3001: nil, 3002: errs.ErrBuffer} {
		c := &Claim{Memory: view}
		table.Take(c)
		memory[index]++
		if err := table.Release(c); !errors.Is(err, want) {
			t.Errorf("after a change at %d: got %v, want %v", index, err, want)
		}
	}
}

// With few kinds of claim the same sets are held again and again, and the table remembers them.
func TestRememberedSetsAgainstAList(t *testing.T) {
	table, random, memory := NewTable(nil, false), rand.New(rand.NewPCG(7, 8)), make([]byte, 8)
	var even, odd, first runs.Builder
	even.Add(0, 1, 4, 2)
	odd.Add(1, 1, 3, 2)
	first.Add(0, 1, 2, 6) // the span of even, and other bytes
	sets := []runs.Set{even.In(memory), odd.In(memory), first.In(memory),
		runs.Of(memory[:7]), runs.Of(memory[:2]), runs.Of(memory[2:4]), runs.Of(memory[2:5]), runs.Of(memory[4:])}
	for range 5000 {
		var held []*Claim
		for range 4 {
			c := &Claim{Memory: sets[random.IntN(len(sets))], Write: random.IntN(2) == 0, Call: new(site.Call)}
			conflict := conflicts(held, c)
			if err := table.Take(c); (err != nil) != conflict {
				t.Fatalf("claiming beside %d others gave %v", len(held), err)
			} else if !conflict {
				held = append(held, c)
			}
		}
		for _, c := range held {
			table.Release(c)
		}
	}
}
