// Package survey reads the acquisition geometry.
package survey

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// Point is a position in metres, with Z pointing down.
type Point struct{ X, Z float64 }

// Shot is an explosive source.
type Shot struct {
	Point
	Freq float64
}

// Wavelet is a Ricker pulse, delayed so that it starts from rest.
func (s Shot) Wavelet(t float64) float64 {
	a := math.Pi * s.Freq * (t - 1/s.Freq)
	return (1 - 2*a*a) * math.Exp(-a*a)
}

type Survey struct {
	Shots    []Shot
	Stations []Point
}

func parse(r io.Reader) (Survey, error) {
	var s Survey
	sc := bufio.NewScanner(r)
	for line := 1; sc.Scan(); line++ {
		text, _, _ := strings.Cut(sc.Text(), "#")
		words := strings.Fields(text)
		if len(words) == 0 {
			continue
		}
		v := make([]float64, len(words)-1)
		for i, w := range words[1:] {
			var err error
			if v[i], err = strconv.ParseFloat(w, 64); err != nil {
				return s, fmt.Errorf("line %d: %w", line, err)
			}
		}
		switch {
		case words[0] == "shot" && len(v) == 3 && v[2] > 0:
			s.Shots = append(s.Shots, Shot{Point{v[0], v[1]}, v[2]})
		case words[0] == "station" && len(v) == 2:
			s.Stations = append(s.Stations, Point{v[0], v[1]})
		case words[0] == "line" && len(v) == 4:
			for k := range int(v[3]) {
				s.Stations = append(s.Stations, Point{v[0] + float64(k)*v[2], v[1]})
			}
		default:
			return s, fmt.Errorf("line %d: cannot read %q", line, text)
		}
	}
	if err := sc.Err(); err != nil {
		return s, err
	}
	if len(s.Shots) == 0 || len(s.Stations) == 0 {
		return s, errors.New("a survey needs a shot and a station")
	}
	return s, nil
}

func read(path string) (Survey, error) {
	f, err := os.Open(path)
	if err != nil {
		return Survey{}, err
	}
	defer f.Close()
	return parse(f)
}

// Load reads the file on rank 0 and gives the survey to all.
func Load(c *mpi.Comm, path string) (*Survey, error) {
	var s Survey
	var err error
	if c.Rank() == 0 {
		s, err = read(path)
	}
	if err := c.Agree(err); err != nil {
		return nil, err
	}
	if err := c.Bcast(&s.Shots, 0); err != nil {
		return nil, err
	}
	if err := c.Bcast(&s.Stations, 0); err != nil {
		return nil, err
	}
	return &s, nil
}

// Within checks that everything lies inside a model of the given size.
func (s *Survey) Within(width, depth float64) error {
	points := append([]Point(nil), s.Stations...)
	for _, shot := range s.Shots {
		points = append(points, shot.Point)
	}
	for _, p := range points {
		if p.X < 0 || p.X >= width || p.Z < 0 || p.Z >= depth {
			return fmt.Errorf("%+v is outside the model", p)
		}
	}
	return nil
}
