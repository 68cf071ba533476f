// Package report turns a trace into one page of HTML that needs no network.
package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/mpivet/mpivet/internal/profile"
	"github.com/mpivet/mpivet/internal/ranks"
)

var (
	//go:embed page.html
	pageText string
	//go:embed page.js
	script string
)

// maxSites bounds the table of call sites.
const maxSites = 50

type page struct {
	Title, Headline, Finding string
	Warnings                 []string
	NoteTitle, Picture       string
	Graph                    []node
	Sites                    []site
	MoreSites                int
	Drawing                  *drawing
	Summarised               string
	Script                   template.JS
	ScriptHash               string
}

type site struct {
	Name, Source, Bytes, Time, Waiting string
	Calls                              int64
	TimeShare, WaitingShare            float64 // in percent of the costliest site's time
}

// Write reads a trace and writes its page. It returns what is amiss with the trace, which the page says too.
func Write(w io.Writer, title string, r io.Reader) (warnings []string, err error) {
	t, err := readTrace(r)
	if err != nil {
		return nil, err
	}
	code := strings.ReplaceAll(script, "\r\n", "\n") // as a browser reads it
	hash := sha256.Sum256([]byte(code))
	p := page{
		Title: title, Headline: t.profile.Headline(), Finding: t.profile.Finding(), Warnings: t.warnings(),
		Drawing: t.draw(), Script: template.JS(code), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	p.Summarised = strings.Join(p.Drawing.notes, " ")
	if n := t.note; n != nil && (n.Name == "deadlock" || len(t.finalized) < len(t.profile.Ranks)) {
		p.NoteTitle, p.Picture, p.Graph = "Who was waiting for whom", n.Args.Picture, n.Args.Graph
		if _, caused := t.profile.Culprit(); caused == 0 {
			p.Finding = "" // it knows only the waits that have ended
		}
		if n.Name == "deadlock" {
			p.NoteTitle = "Deadlock: who waits for whom"
		}
	}
	rows := t.profile.Costliest()
	for _, row := range rows[:min(len(rows), maxSites)] {
		scale := 100 / float64(max(rows[0].Time, 1))
		p.Sites = append(p.Sites, site{
			Name: row.Site.String(), Source: t.sourceOf(row.Site), Calls: row.Calls,
			Bytes: profile.Bytes(row.Bytes), Time: profile.Time(row.Time), Waiting: profile.Time(row.Waiting()),
			TimeShare: float64(row.Time-row.Waiting()) * scale, WaitingShare: float64(row.Waiting()) * scale,
		})
	}
	p.MoreSites = len(rows) - len(p.Sites)
	return p.Warnings, template.Must(template.New("page").Parse(pageText)).Execute(w, p)
}

func (t *trace) warnings() (list []string) {
	if t.damage != "" {
		list = append(list, t.damage)
	}
	unfinished := slices.DeleteFunc(slices.Sorted(maps.Keys(t.profile.Ranks)), func(rank int) bool { return t.finalized[rank] })
	if len(unfinished) > 0 {
		list = append(list, fmt.Sprintf("The trace does not show %s finishing: the job failed, was killed or is still running, or the disk filled.", ranks.Format(unfinished)))
	}
	if missing := t.ranks - len(t.profile.Ranks); missing > 0 {
		list = append(list, fmt.Sprintf("It has nothing from %d of the job's %d ranks.", missing, t.ranks))
	}
	return list
}
