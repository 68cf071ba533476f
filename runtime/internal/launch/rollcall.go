package launch

import (
	"context"
	"fmt"
	"net"
	"os"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// hostKey is the first key that every rank puts.
const hostKey = "host"

// rollCallTime bounds the search for absent ranks after the start-up deadline.
const rollCallTime = time.Second

func callRoll(c Client) []int {
	caller, ok := c.(RollCaller)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), rollCallTime)
	defer cancel()
	return caller.Absent(ctx, pieceKey(hostKey, 0))
}

// Under PMI-1 a value is invisible until a fence completes, so ranks show their presence
// in another way. Hydra has a name service, which Slurm lacks. There each rank holds a
// socket's name, which only the ranks of its own host can see.

func underHydra() bool { return os.Getenv("MPI_LOCALNRANKS") != "" }

func (c *pmiClient) presence(rank int) string { return fmt.Sprintf("mpivet-%s-%d", c.store, rank) }

// signIn shows this rank's presence until signOut. A failure costs only detail in a report.
func (c *pmiClient) signIn(ctx context.Context) (signOut func()) {
	if underHydra() {
		c.ask(ctx, "publish_result", "cmd=publish_name service=%s port=here", c.presence(c.rank))
	} else if runtime.GOOS == "linux" {
		if socket, err := net.ListenPacket("unixgram", "@"+c.presence(c.rank)); err == nil {
			return func() {
				if ctx.Err() == nil { // otherwise the other ranks are calling the roll
					socket.Close()
				}
			}
		}
	}
	return func() {}
}

func (c *pmiClient) Absent(ctx context.Context, _ string) (absent []int) {
	if underHydra() {
		for rank := range c.size {
			answer, err := c.ask(ctx, "lookup_result", "cmd=lookup_name service=%s", c.presence(rank))
			if answer["cmd"] != "lookup_result" {
				break
			}
			if err != nil {
				absent = append(absent, rank)
			}
		}
		return absent
	}
	for text := range strings.SplitSeq(os.Getenv("SLURM_GTIDS"), ",") { // the ranks of this host
		rank, err := strconv.Atoi(text)
		if err != nil {
			break
		}
		if socket, err := net.Dial("unixgram", "@"+c.presence(rank)); err == nil {
			socket.Close()
		} else {
			absent = append(absent, rank)
		}
	}
	return absent
}
