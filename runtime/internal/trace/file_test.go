package trace

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A rank may be killed at any byte of a write. The next to append mends the file.
func TestAppendAfterATornWrite(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	torn := ",\n2,\n" + `"` + strings.Repeat("x", 9000) + `"` + openEnd
	for _, cut := range []int{1, 2, 3, 4, 5, 6, 4098, 4099, 4100, 4101, 4102, len(torn) - 3, len(torn) - 2, len(torn) - 1} {
		f, err := create(path, func(text string) { t.Error(text) })
		if err != nil {
			t.Fatal(err)
		}
		f.begin([]byte("[\n0"))
		f.append([]byte(",\n1"))
		f.f.WriteAt([]byte(torn[:cut]), int64(len("[\n0,\n1")))
		f.append([]byte(",\n3"))
		f.close()
		var events []any
		data, _ := os.ReadFile(path)
		if err := json.Unmarshal(data, &events); err != nil || events[0] != 0.0 || events[len(events)-1] != 3.0 {
			t.Errorf("cut at %d: %v in %.60q", cut, err, data)
		}
	}
}
