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
		fix := Fix{message, []Edit{{file, 1, 2, message, Digest(nil)}}}
		want := map[Build][]Finding{
			{"p", WithTests}: {{Package: "p", Check: "c", Category: message, Note: note, Related: []Note{note}, Fixes: []Fix{fix}}},
			{"p", Plain}:     nil,
		}
		var stream bytes.Buffer
		for build, findings := range want {
			if err := WriteVet(&stream, build, findings); err != nil {
				t.Fatal(err)
			}
		}
		if got, err := ReadVet(&stream); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v; want %+v", got, err, want)
		}
	})
}
