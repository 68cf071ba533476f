package launch

import (
	"context"
	"fmt"
	"os"
	"time"
)

// rollCallTime bounds the search for absent ranks after the start-up deadline.
const rollCallTime = time.Second

func callRoll(caller RollCaller) []int {
	ctx, cancel := context.WithTimeout(context.Background(), rollCallTime)
	defer cancel()
	return caller.Absent(ctx, pieceKey(placeKey, 0))
}

// Under PMI-1 a value is invisible until a fence completes, so ranks show their presence
// in the protocol's name service. Slurm does not answer those requests.

func underHydra() bool { return os.Getenv("MPI_LOCALNRANKS") != "" }

func (c *pmiClient) presence(rank int) string { return fmt.Sprintf("mpivet-%s-%d", c.store, rank) }

// signIn shows this rank's presence. A failure costs only detail in a report.
func (c *pmiClient) signIn(ctx context.Context) {
	if underHydra() {
		c.ask(ctx, "publish_result", "cmd=publish_name service=%s port=here", c.presence(c.rank))
	}
}

func (c *pmiClient) Absent(ctx context.Context, _ string) (absent []int) {
	for rank := 0; rank < c.size && underHydra(); rank++ {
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
