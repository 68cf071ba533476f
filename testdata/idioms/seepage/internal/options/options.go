// Package options is a database of run-time options that is equal on all ranks.
package options

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// A DB looks keys up under its prefix.
type DB struct {
	prefix string
	values map[string]string
	used   map[string]bool
}

// Load is collective. The file and the environment are those of rank 0.
func Load(comm *mpi.Comm, args []string) (*DB, error) {
	db := &DB{values: map[string]string{}, used: map[string]bool{}}
	db.insert(args)
	path := db.String("options_file", "")

	var text string
	var err error
	if comm.Rank() == 0 {
		text, err = readFile(path)
		text += " " + os.Getenv("SEEPAGE_OPTIONS")
	}
	if err = comm.Agree(err); err != nil {
		return nil, fmt.Errorf("options: %w", err)
	}
	if text, err = mpi.BcastValue(comm, text, 0); err != nil {
		return nil, err
	}
	db.insert(strings.Fields(text))
	db.insert(args)
	return db, nil
}

func readFile(path string) (string, error) {
	optional := path == ""
	if optional {
		path = "seepage.opts"
	}
	data, err := os.ReadFile(path)
	if optional && errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	var words []string
	for line := range strings.Lines(string(data)) {
		line, _, _ = strings.Cut(line, "#")
		words = append(words, strings.Fields(line)...)
	}
	return strings.Join(words, " "), err
}

func isKey(w string) bool { return len(w) > 1 && w[0] == '-' && unicode.IsLetter(rune(w[1])) }

func (db *DB) insert(words []string) {
	for i, w := range words {
		if !isKey(w) {
			continue
		}
		db.values[w[1:]] = "true"
		if i+1 < len(words) && !isKey(words[i+1]) {
			db.values[w[1:]] = words[i+1]
		}
	}
}

// Sub is the same database under a longer prefix.
func (db *DB) Sub(prefix string) *DB { return &DB{db.prefix + prefix, db.values, db.used} }

func get[T any](db *DB, key string, def T, parse func(string) (T, error)) T {
	key = db.prefix + key
	text, ok := db.values[key]
	if !ok {
		return def
	}
	v, err := parse(text)
	if err != nil {
		return def // and it is listed as unused
	}
	db.used[key] = true
	return v
}

func (db *DB) Int(key string, def int) int { return get(db, key, def, strconv.Atoi) }

func (db *DB) Bool(key string) bool { return get(db, key, false, strconv.ParseBool) }

func (db *DB) Real(key string, def float64) float64 {
	return get(db, key, def, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) })
}

func (db *DB) String(key, def string) string {
	return get(db, key, def, func(s string) (string, error) { return s, nil })
}

func (db *DB) Ints(key string) []int {
	return get(db, key, nil, func(s string) (list []int, err error) {
		for word := range strings.SplitSeq(s, ",") {
			n, err := strconv.Atoi(word)
			if err != nil {
				return nil, err
			}
			list = append(list, n)
		}
		return list, nil
	})
}

func (db *DB) Unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(db.values)), func(k string) bool { return db.used[k] })
}
