package fieldtag

import "testing"

func TestSkipped(t *testing.T) {
	for want, tags := range map[string][]string{
		"sent":    {``, `json:"-"`, `json:"mpi"`, `doc:"see mpi:\"-\""`, `MPI:"rank"`, `ompi:"-"`},
		"skipped": {`mpi:"-"`, ` mpi : " - " `, `json:"a",mpi:"-"`, `json:a mpi:"-"`},
		"refused": {`mpi:-`, `MPI:"-"`, `mpi:'-'`, `mpi="-"`, `mpi "-"`, `mpi:"-`, `mpi:"skip"`, `mpi:""`, `json:"a" Mpi:-`, `mpi`},
	} {
		for _, tag := range tags {
			got := "sent"
			if skipped, err := Skipped(tag); err != nil {
				got = "refused"
			} else if skipped {
				got = "skipped"
			}
			if got != want {
				t.Errorf("a field tagged %#q is %s, want %s", tag, got, want)
			}
		}
	}
}
