// Package ini reads files of [sections] and key = value lines.
package ini

import (
	"bufio"
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Section maps keys to their text.
type Section map[string]string

// File maps names to sections.
type File map[string]Section

// Open parses a file.
func Open(path string) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	file, current := File{"": {}}, ""
	sc := bufio.NewScanner(f)
	for n := 1; sc.Scan(); n++ {
		line := strings.TrimSpace(sc.Text())
		switch {
		case line == "" || line[0] == ';' || line[0] == '#':
		case line[0] == '[':
			current = strings.Trim(line, "[]")
			if file[current] == nil {
				file[current] = Section{}
			}
		default:
			k, v, ok := strings.Cut(line, "=")
			if !ok {
				return nil, fmt.Errorf("%s:%d: want key = value", path, n)
			}
			file[current][strings.TrimSpace(k)] = strings.TrimSpace(v)
		}
	}
	return file, sc.Err()
}

func (s Section) Int(key string, def int) int {
	if v, err := strconv.Atoi(s[key]); err == nil {
		return v
	}
	return def
}

func (s Section) Float(key string, def float64) float64 {
	if v, err := strconv.ParseFloat(s[key], 64); err == nil {
		return v
	}
	return def
}

func (s Section) Bool(key string) bool {
	return s[key] == "yes" || s[key] == "true"
}
