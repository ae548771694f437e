//go:build !purego

#include "textflag.h"

// The 16 bytes at keep+n clear all of a vector but its last n bytes.
DATA keep<>+16(SB)/8, $-1
DATA keep<>+24(SB)/8, $-1
GLOBL keep<>(SB), RODATA|NOPTR, $32

// SPREAD sets both halves of x to a constant.
#define SPREAD(constant, x) \
	MOVQ       $constant, AX; \
	MOVQ       AX, x;         \
	PUNPCKLQDQ x, x

// FIND shifts BX left and adds a bit for each of 16 bytes that is at most a space.
#define FIND(offset) \
	MOVOU    offset(SI)(R8*1), X0; \
	PMAXUB   X8, X0;               \
	PCMPEQB  X8, X0;               \
	PMOVMSKB X0, AX;               \
	SHLQ     $16, BX;              \
	ORQ      AX, BX

// func scanVector(text []byte, at int, separators []byte, values []int64, starts []int32) int
//
// SI text, R8 the offset of the block, BX its separators not yet passed,
// DI where the number starts, R9 the next of separators, R10 values, R11 starts,
// R12 how many are read, R13 keep.
TEXT ·scanVector(SB), NOSPLIT, $8-112
	MOVQ text_base+0(FP), SI
	MOVQ at+24(FP), DI
	MOVQ separators_base+32(FP), R9
	MOVQ separators_len+40(FP), AX
	ADDQ R9, AX
	MOVQ AX, separatorsEnd-8(SP)
	MOVQ values_base+56(FP), R10
	MOVQ starts_base+80(FP), R11
	XORL R12, R12
	LEAQ keep<>(SB), R13
	LEAQ -64(DI), R8
	SPREAD(0x2020202020202020, X8)
	SPREAD(0x3030303030303030, X9)
	SPREAD(0x0909090909090909, X10)
	SPREAD(0x010a010a010a010a, X11) // 10, 1
	SPREAD(0x0001006400010064, X12) // 100, 1
	SPREAD(0x0001271000012710, X13) // 10000, 1

block:
	ADDQ $64, R8
	LEAQ 64(R8), AX
	CMPQ AX, text_len+8(FP)
	JGT  done
	FIND(48)
	FIND(32)
	FIND(16)
	FIND(0)
	JZ   done // no number is that long

number:
	CMPQ R12, values_len+64(FP)
	JGE  done
	BSFQ BX, DX
	ADDQ R8, DX // where the number ends

	MOVBLZX (R9), AX
	CMPB    AX, (SI)(DX*1)
	JNE     done
	INCQ    R9
	CMPQ    R9, separatorsEnd-8(SP)
	CMOVQEQ separators_base+32(FP), R9

	// R14 is 1 for a minus sign, and CX the number of digits.
	MOVL  DI, (R11)(R12*4)
	XORL  R14, R14
	CMPB  (SI)(DI*1), $'-'
	SETEQ R14
	ADDQ  R14, DI
	MOVQ  DX, CX
	SUBQ  DI, CX
	LEAQ  -1(CX), AX
	CMPQ  AX, $15
	JHI   done

	// Only the number 0 starts with a zero. One branch tests both conditions.
	ORL     R14, AX
	NEGL    AX
	SBBL    AX, AX
	ANDL    $'0', AX
	CMPB    AX, (SI)(DI*1)
	JEQ     done

	MOVOU   -16(SI)(DX*1), X0
	MOVOU   (R13)(CX*1), X1
	PSUBB   X9, X0
	PAND    X1, X0
	MOVO    X0, X1
	PSUBUSB X10, X1
	PTEST   X1, X1
	JNZ     done // not all are digits

	// Digits join in pairs, fours and eights.
	PMADDUBSW X11, X0
	PMADDWL   X12, X0
	PACKUSDW  X0, X0
	PMADDWL   X13, X0
	MOVQ      X0, AX
	MOVL      AX, CX
	SHRQ      $32, AX
	IMULQ     $100000000, CX
	ADDQ      CX, AX
	NEGQ      R14
	XORQ      R14, AX
	SUBQ      R14, AX
	MOVQ      AX, (R10)(R12*8)
	INCQ      R12

	LEAQ 1(DX), DI
	LEAQ -1(BX), AX
	ANDQ AX, BX
	JNZ  number
	JMP  block

done:
	MOVQ R12, ret+104(FP)
	RET
