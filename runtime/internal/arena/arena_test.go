package arena

import (
	"bytes"
	"errors"
	"testing"
)

func mustAlloc(t *testing.T, n int) []byte {
	t.Helper()
	memory, err := Alloc(n)
	if err != nil || len(memory) != n || cap(memory) != n {
		t.Fatalf("Alloc(%d) gave %d bytes and %v", n, len(memory), err)
	}
	return memory
}

func TestBlocksAreApartAndZeroWhenReused(t *testing.T) {
	for _, size := range []int{1, 64, 65, 4097, 1 << releaseShift, 1<<20 + 1} {
		for range 2 {
			var blocks [][]byte
			for range min(2*minSegment/size+2, 40_000) {
				block := mustAlloc(t, size)
				if bytes.Count(block, []byte{0}) != size {
					t.Fatalf("a block of %d bytes is not zero", size)
				}
				block[0], block[size-1] = 1, 1
				blocks = append(blocks, block)
			}
			for _, block := range blocks {
				if err := Free(address(block)); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func TestMisuse(t *testing.T) {
	memory, user := mustAlloc(t, 100), new(int)
	block := Find(address(memory[99:]))
	if !block.Pin(user) {
		t.Fatal("a live block can't be pinned")
	}
	if pinned, ok := errors.AsType[*PinnedError](Free(address(memory))); !ok || pinned.User != user {
		t.Error("freeing a pinned block did not name its user")
	}
	block.Unpin()
	if Free(address(memory[1:])) == nil || Free(address(make([]byte, 100))) == nil {
		t.Error("memory that Alloc did not return was freed")
	}
	if err := Free(address(memory)); err != nil {
		t.Error(err)
	}
	if Free(address(memory)) == nil || block.Pin(user) {
		t.Error("a freed block was freed again, or pinned")
	}
}
