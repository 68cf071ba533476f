package accuracy

import "testing"

// floors are what the checks reach today: the least that they must find, and the most false alarms that they may raise.
// Raise a floor when a test says that the checks do better.
var floors = map[string]figures{
	"cases":    {71, 0},
	"behind":   {14, 0}, // of a sample of the cases
	"library":  {65, 0},
	"settings": {22, 0},

	"apps at the place": {53, 0},

	"chain_first":      {24, 0}, // of chainDepth
	"chain_first_main": {24, 0},
	"chain_last":       {24, 0},
	"chain_last_main":  {24, 0},
	"chain_comm":       {24, 0},
	"chain_comm_main":  {24, 0},
	"chain_value":      {24, 0},
	"chain_value_main": {24, 0},
}

type figures struct{ found, alarms int }

// wantFloor reports whether got reaches the named floor, and fails the test if not.
func wantFloor(t *testing.T, name string, of int, got figures) bool {
	t.Helper()
	floor := floors[name]
	if got.found < floor.found || got.alarms > floor.alarms {
		t.Errorf("%s: got %+v of %d, want at least %+v", name, got, of, floor)
		return false
	}
	if got != floor {
		t.Logf("%s: got %+v of %d: raise the floor", name, got, of)
	}
	return true
}
