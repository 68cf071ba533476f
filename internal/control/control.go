// Package control is the protocol between mpigo and its ranks.
//
// Each rank inherits a pair of pipes, so there is no socket for a stranger to reach and
// nothing to clean up, and either side sees the other's death as the end of its pipe.
package control

import (
	"encoding/binary"
	"fmt"
	"io"
)

// The variables that mpigo sets for each rank.
const (
	RankVar = "MPIGO_RANK"
	SizeVar = "MPIGO_SIZE"
	// PipesVar holds Version and the descriptors that the rank reads and writes, in PipesFormat.
	PipesVar    = "MPIGO_PIPES"
	PipesFormat = "%d,%d,%d"
)

// Version changes whenever an older peer would misread the protocol.
const Version = 2

// A Kind says what a message means and which of its fields count.
type Kind uint8

// From a rank to mpigo.
const (
	Join     Kind = iota + 1 // the process's id in Code; answered
	Put                      // Key, Value
	Get                      // Rank, Key; answered with Value, empty if there is none
	Fence                    // answered once all ranks have sent one
	Withdraw                 // gives up a fence that is still open, which is then answered with the absent ranks
	Lost                     // Rank has vanished
	Finalize
	Abort // Code, and the reason in Value; in the other direction Rank too
	Told  // a call has returned the job's failure to the program
)

// From mpigo to a rank.
const (
	Answer    Kind = iota + 64
	RankEnded      // Rank, Code, and how it ended in Value
	ShowState
)

// A Message is one request, answer or notice.
type Message struct {
	Kind       Kind
	Rank, Code int
	Key        string
	Value      []byte
}

// The longest key and value. Write cuts longer ones short.
const (
	MaxKey   = 255
	MaxValue = 1 << 20
)

// A header holds the kind, the key's length, the rank, the code and the value's length.
const headerSize = 1 + 1 + 4 + 4 + 4

var order = binary.LittleEndian

// Write sends m in one call of w.Write.
func Write(w io.Writer, m Message) error {
	key, value := m.Key[:min(len(m.Key), MaxKey)], m.Value[:min(len(m.Value), MaxValue)]
	b := []byte{byte(m.Kind), byte(len(key))}
	for _, n := range []int{m.Rank, m.Code, len(value)} {
		b = order.AppendUint32(b, uint32(n))
	}
	_, err := w.Write(append(append(b, key...), value...))
	return err
}

// Read returns the next message.
func Read(r io.Reader) (Message, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return Message{}, err
	}
	keySize, valueSize := int(header[1]), order.Uint32(header[10:])
	if valueSize > MaxValue {
		return Message{}, fmt.Errorf("control message of %d bytes is too long", valueSize)
	}
	body := make([]byte, keySize+int(valueSize))
	if _, err := io.ReadFull(r, body); err != nil {
		return Message{}, err
	}
	return Message{
		Kind:  Kind(header[0]),
		Rank:  int(int32(order.Uint32(header[2:]))),
		Code:  int(int32(order.Uint32(header[6:]))),
		Key:   string(body[:keySize]),
		Value: body[keySize:],
	}, nil
}

// EncodeRanks returns a list of ranks as a message's value.
func EncodeRanks(ranks []int) (value []byte) {
	for _, rank := range ranks {
		value = order.AppendUint32(value, uint32(rank))
	}
	return value
}

// DecodeRanks is the inverse of [EncodeRanks].
func DecodeRanks(value []byte) (ranks []int) {
	for ; len(value) >= 4; value = value[4:] {
		ranks = append(ranks, int(order.Uint32(value)))
	}
	return ranks
}

// FailureCode returns the exit code of a job that failed with code. It is never
// one that a shell would take for success.
func FailureCode(code int) int {
	if code&0xff == 0 {
		return 1
	}
	return code & 0xff
}
