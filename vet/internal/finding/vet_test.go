package finding

import (
	"bytes"
	"reflect"
	"testing"
)

func FuzzVetRoundTrip(f *testing.F) {
	f.Add(`C:\src\a:1:2.go`, uint16(3), uint16(0), `say "<&>"`)
	f.Add("", uint16(0), uint16(0), "two\nlines")
	f.Fuzz(func(t *testing.T, file string, line, column uint16, message string) {
		file, message = string([]rune(file)), string([]rune(message)) // JSON holds only UTF-8
		at := Position{file, int(line), int(column)}
		note := Note{message, at, at}
		want := []Finding{{Package: "p", Check: "c", Note: note, Related: []Note{note}, Fixes: []Fix{{message, []Edit{{file, 1, 2, message}}}}}}
		var stream bytes.Buffer
		for range 2 { // as for a package with and without its tests
			if err := WriteVet(&stream, want); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := ReadVet(&stream); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	})
}
