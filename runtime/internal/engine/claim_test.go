package engine

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestClaimsAgainstAList(t *testing.T) {
	type held struct {
		*Claim
		start, end int
	}
	e, _ := pair(t)
	memory, random := make([]byte, 4000), rand.New(rand.NewPCG(3, 4))
	var list []held
	for range 20_000 {
		if len(list) > 0 && random.IntN(3) == 0 {
			i := random.IntN(len(list))
			e.Unclaim(list[i].Claim)
			list = slices.Delete(list, i, i+1)
			continue
		}
		start := random.IntN(len(memory) - 40)
		end := start + random.IntN(40)
		c := &Claim{Data: memory[start:end], Write: random.IntN(2) == 0}
		conflict := slices.ContainsFunc(list, func(h held) bool {
			return (h.Write || c.Write) && max(h.start, start) < min(h.end, end)
		})
		if err := e.Claim(c); (err != nil) != conflict {
			t.Fatalf("claiming [%d, %d) beside %d others gave %v", start, end, len(list), err)
		}
		if !conflict {
			list = append(list, held{c, start, end})
		}
	}
}
