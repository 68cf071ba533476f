package tcp

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
)

// The handshake proves to each side that the other knows the job's secret, which never travels:
//
//	dialer:   magic, its rank, the listener's rank, a nonce, proof("hello")
//	listener: a nonce, proof("accept")
//	dialer:   proof("confirm")
//
// A proof is an HMAC of all that came before it. A stranger gets no answer at all,
// and a recorded handshake fails on the listener's new nonce.
const (
	magic     = "mpivet\x00\x01"
	nonceSize = 16
	proofSize = sha256.Size
	helloSize = len(magic) + 4 + 4 + nonceSize + proofSize
)

var errStranger = errors.New("the other side is not the expected rank of this job")

// A handshake is one side's record of the exchange so far.
type handshake struct {
	conn       io.ReadWriter
	secret     []byte
	transcript []byte
}

func (h *handshake) proof(step string) []byte {
	mac := hmac.New(sha256.New, h.secret)
	io.WriteString(mac, step)
	mac.Write(h.transcript)
	return mac.Sum(nil)
}

func (h *handshake) send(step string, body []byte) error {
	h.transcript = append(h.transcript, body...)
	_, err := h.conn.Write(append(body, h.proof(step)...))
	return err
}

func (h *handshake) receive(step string, size int) ([]byte, error) {
	b := make([]byte, size+proofSize)
	if _, err := io.ReadFull(h.conn, b); err != nil {
		return nil, err
	}
	if h.transcript = append(h.transcript, b[:size]...); !hmac.Equal(b[size:], h.proof(step)) {
		return nil, errStranger
	}
	return b[:size], nil
}

func nonce() []byte {
	b := make([]byte, nonceSize)
	rand.Read(b)
	return b
}

// greet is the dialer's first half. Of several routes that it tries at once, it confirms one.
func (h *handshake) greet(from, to int) error {
	hello := binary.LittleEndian.AppendUint32([]byte(magic), uint32(from))
	hello = binary.LittleEndian.AppendUint32(hello, uint32(to))
	if err := h.send("hello", append(hello, nonce()...)); err != nil {
		return err
	}
	_, err := h.receive("accept", nonceSize)
	return err
}

func (h *handshake) confirm() error { return h.send("confirm", nil) }

// hear is the listener's first half. It returns the rank that the dialer claims.
func (h *handshake) hear(self, size int) (from int, err error) {
	hello, err := h.receive("hello", helloSize-proofSize)
	if err != nil {
		return 0, err
	}
	ranks := hello[len(magic):]
	from, to := int(binary.LittleEndian.Uint32(ranks)), int(binary.LittleEndian.Uint32(ranks[4:]))
	if string(hello[:len(magic)]) != magic || to != self || from == self || from < 0 || from >= size {
		return 0, errStranger
	}
	return from, nil
}

func (h *handshake) accept() error {
	if err := h.send("accept", nonce()); err != nil {
		return err
	}
	_, err := h.receive("confirm", 0)
	return err
}
