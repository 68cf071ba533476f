package accuracy

import (
	"path"
	"testing"
)

const chainDepth = 24

func TestChains(t *testing.T) {
	chains := Chains(chainDepth)
	vetAll(t, chains)
	for _, p := range chains {
		faulty, found := p.Links()
		if faulty != chainDepth {
			t.Errorf("%s has %d faulty packages, want %d", p.Name, faulty, chainDepth)
		}
		wantFloor(t, path.Base(p.Name), faulty, figures{found, len(p.Unfounded())})
	}
}
