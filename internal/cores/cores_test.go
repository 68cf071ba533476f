package cores

import (
	"fmt"
	"testing"
)

func TestShare(t *testing.T) {
	physical := [][]int{{0, 4}, {1, 5}, {2, 6}, {3, 7}}
	for ranks, want := range map[int]string{
		1:  "[[0 4 1 5 2 6 3 7]]",
		2:  "[[0 4 1 5] [2 6 3 7]]",
		3:  "[[0 4] [1 5] [2 6]]",
		8:  "[[0] [4] [1] [5] [2] [6] [3] [7]]",
		10: "[[0] [0] [4] [1] [5] [2] [2] [6] [3] [7]]",
	} {
		var got [][]int
		for rank := range ranks {
			got = append(got, Share(physical, rank, ranks))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%d ranks got %v, want %s", ranks, got, want)
		}
	}
}
