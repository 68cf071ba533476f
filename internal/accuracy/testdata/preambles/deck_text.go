package startup

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/mpivet/mpivet/runtime/mpi"
)

// loadDeck has the root broadcast the deck's text, which every rank parses.
func loadDeck(world *mpi.Comm) (runDeck, error) {
	var text []byte
	var err error
	if world.Rank() == 0 {
		text, err = os.ReadFile("deck.txt")
	}
	if err := world.Agree(err); err != nil {
		return runDeck{}, err
	}
	length, err := mpi.BcastValue(world, len(text), 0)
	if err != nil {
		return runDeck{}, err
	}
	if world.Rank() != 0 {
		text = make([]byte, length)
	}
	if err := world.Bcast(text, 0); err != nil {
		return runDeck{}, err
	}
	return parseDeck(text)
}

func parseDeck(text []byte) (deck runDeck, err error) {
	lines := bufio.NewScanner(bytes.NewReader(text))
	for number := 1; lines.Scan(); number++ {
		line := strings.TrimSpace(lines.Text())
		if line == "" || line[0] == '#' {
			continue
		}
		key, value, _ := strings.Cut(line, "=")
		value = strings.TrimSpace(value)
		switch strings.TrimSpace(key) {
		case "cells":
			deck.Cells, err = strconv.Atoi(value)
		case "steps":
			deck.Steps, err = strconv.Atoi(value)
		case "every":
			deck.Every, err = strconv.Atoi(value)
		case "tolerance":
			deck.Tolerance, err = strconv.ParseFloat(value, 64)
		default:
			err = fmt.Errorf("unknown key %q", key)
		}
		if err != nil {
			return deck, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return deck, lines.Err()
}
