#include "textflag.h"

// func ownFrame() *frame
TEXT ·ownFrame(SB), NOSPLIT|NOFRAME, $0-8
	MOVQ BP, ret+0(FP)
	RET
