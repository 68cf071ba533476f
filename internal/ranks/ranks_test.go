package ranks

import "testing"

func TestFormat(t *testing.T) {
	for want, list := range map[string][]int{
		"no rank":           nil,
		"rank 3":            {3, 3},
		"ranks 0-1":         {0, 1},
		"ranks 0-2, 4, 6-7": {7, 0, 1, 2, 4, 6},
	} {
		if got := Format(list); got != want {
			t.Errorf("Format(%v) = %q, want %q", list, got, want)
		}
	}
}
