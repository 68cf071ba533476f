//go:build integration

package report

import (
	"bytes"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mpivet/mpivet/internal/testenv"
)

// The page's colours.
var (
	inCall  = color.NRGBA{0x2f, 0x6f, 0xb3, 0xff}
	waiting = color.NRGBA{0xe8, 0x83, 0x3a, 0xff}
)

// browse opens a trace's page in Chromium with no network. It returns the
// document once its script has run, and how many pixels have each colour.
func browse(t *testing.T, trace []byte) (document string, pixels map[color.Color]int) {
	chromium, dir := testenv.Need(t, "chromium"), t.TempDir()
	page, _ := pageOf(t, trace)
	if len(page) > 8<<20 {
		t.Errorf("the page has %d bytes", len(page))
	}
	path, shot := filepath.Join(dir, "page.html"), filepath.Join(dir, "page.png")
	if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
		t.Fatal(err)
	}
	// Chromium's sandbox does not start as root, as in a container.
	cmd := exec.CommandContext(t.Context(), chromium, "--headless", "--no-sandbox", "--disable-gpu", "--no-proxy-server",
		"--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir="+filepath.Join(dir, "profile"),
		"--enable-logging=stderr", "--window-size=1200,1000", "--screenshot="+shot, "--dump-dom", "file://"+path)
	var log strings.Builder
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil || strings.Contains(log.String(), ":CONSOLE") {
		t.Fatalf("%v\n%s", err, &log)
	}
	data, _ := os.ReadFile(shot)
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	pixels = map[color.Color]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			pixels[color.NRGBAModel.Convert(picture.At(x, y))]++
		}
	}
	return string(out), pixels
}

func TestDeadlockInABrowser(t *testing.T) {
	document, pixels := browse(t, fixture(t))
	for text, count := range map[string]int{
		`id="range">Showing `: 1, "The darkest is 400 B.": 1, "<circle": 3, `class="waits"`: 4,
		"<title>&lt;i&gt;job&lt;/i&gt;": 1, "<img": 0, "<b>": 0,
	} {
		if got := strings.Count(document, text); got != count {
			t.Errorf("the document has %s %d times, want %d", text, got, count)
		}
	}
	if pixels[inCall] < 50_000 || pixels[waiting] < 2000 {
		t.Errorf("%d pixels show calls, and %d waiting", pixels[inCall], pixels[waiting])
	}
}

func TestMillionEventsInABrowser(t *testing.T) {
	var trace bytes.Buffer
	writeRing(&trace, 256, 1303)
	document, pixels := browse(t, trace.Bytes())
	for _, text := range []string{`id="range">Showing 130ms`, "The darkest is 10.4 kB.", "short ones are drawn together", "waited for rank 5 for", "<td>333568</td>"} {
		if !strings.Contains(document, text) {
			t.Errorf("the document lacks %s", text)
		}
	}
	if len(pixels) < 10 || pixels[color.NRGBA{0xff, 0xff, 0xff, 0xff}] > 700_000 {
		t.Error("the timeline is blank")
	}
}
