#include "go_asm.h"
#include "textflag.h"

#define COPY(at) MOVL at(SI), BX; MOVL BX, (cell_header+at)(DI)

// func publish(c *cell, h *transport.Header, stamp uint32, soon *cell)
TEXT ·publish(SB), NOSPLIT, $0-32
	MOVQ c+0(FP), DI
	MOVQ h+8(FP), SI
	MOVL stamp+16(FP), DX
	MOVQ soon+24(FP), AX
	COPY(0); COPY(4); COPY(8); COPY(12); COPY(16)
	COPY(20); COPY(24); COPY(28); COPY(32); COPY(36)
	MOVL DX, cell_stamp(DI)
	BYTE $0x0f; BYTE $0x0d; BYTE $0x08 // PREFETCHW (AX)
	LOCK
	ORL  $0, stamp+16(FP)              // a fence, and cheaper than MFENCE
	RET
