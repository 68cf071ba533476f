#include "textflag.h"

// func ownFrame() *frame
TEXT ·ownFrame(SB), NOSPLIT|NOFRAME, $0-8
	MOVD R29, ret+0(FP)
	RET
