//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SPREAD(value, x, y) \
	MOVQ value, AX; \
	VMOVQ AX, x; \
	VPBROADCASTQ x, y

// TENS splits each 16-bit number below 100 into two bytes.
#define TENS(y) \
	VPMULHUW Y12, y, Y2; \
	VPMULLW Y13, Y2, Y3; \
	VPSUBW Y3, y, y; \
	VPSLLW $8, y, y; \
	VPOR Y2, y, y

// SEPARATOR puts that of cell k before DI. The 16 digits of the cell are stored before it.
#define SEPARATOR(k) \
	MOVBLZX k(BX)(CX*1), AX; \
	MOVB AX, -1(DI)

// BEGIN moves DI back to the first digit that counts, and over a minus if the next bit of DX is set.
#define BEGIN(digits) \
	TZCNTL digits, AX; \
	LEAQ -17(DI)(AX*1), DI; \
	MOVB $0x2d, -1(DI); \
	ADDL DX, DX; \
	SBBQ $0, DI

// CELL is BEGIN for cell k, which it then gives its form.
#define CELL(k, digits) \
	MOVBLZX k(BX)(CX*1), R13; \
	IMUL3L $cellForm__size, R13, R13; \
	TZCNTL digits, AX; \
	MOVB $0x2d, -17(DI)(AX*1); \
	ADDL cellForm_dropped(R12)(R13*1), AX; \
	ADDL DX, DX; \
	SBBL $0, AX; \
	LEAQ -16(DI)(AX*1), DI; \
	MOVQ cellForm_last(R12)(R13*1), AX; \
	MOVQ AX, -8(DI); \
	MOVL cellForm_length(R12)(R13*1), AX; \
	SUBQ AX, DI

// CONSTANTS fills Y4 to Y14.
#define CONSTANTS \
	VPXOR Y4, Y4, Y4; /* every bit of every magnitude */ \
	VPXOR Y5, Y5, Y5; \
	SPREAD($1441151881, X6, Y6); /* 2^57 / 10^8 */ \
	SPREAD($100000000, X7, Y7); \
	SPREAD($109951163, X8, Y8); /* 2^40 / 10^4 */ \
	SPREAD($10000, X9, Y9); \
	SPREAD($0x0000147b0000147b, X10, Y10); /* 2^19 / 100 */ \
	SPREAD($0x0000006400000064, X11, Y11); \
	SPREAD($0x199a199a199a199a, X12, Y12); /* 2^16 / 10 */ \
	SPREAD($0x000a000a000a000a, X13, Y13); \
	SPREAD($0x3030303030303030, X14, Y14)

// DIGITS spells four cells from the CX-th on. DX takes their signs.
#define DIGITS \
	VMOVDQU (SI)(CX*8), Y0; \
	VMOVMSKPD Y0, DX; \
	SHLL $28, DX; \
	VPCMPGTQ Y0, Y5, Y1; \
	VPXOR Y1, Y0, Y0; \
	VPSUBQ Y1, Y0, Y0; \
	VPOR Y0, Y4, Y4; \
	/* Y1 takes the two digits above the lowest eight, which Y0 halves three times. */ \
	VPMULUDQ Y6, Y0, Y1; \
	VPSRLQ $57, Y1, Y1; \
	VPMULUDQ Y7, Y1, Y2; \
	VPSUBQ Y2, Y0, Y0; \
	VPSLLQ $48, Y1, Y1; \
	TENS(Y1); \
	VPMULUDQ Y8, Y0, Y2; \
	VPSRLQ $40, Y2, Y2; \
	VPMULUDQ Y9, Y2, Y3; \
	VPSUBQ Y3, Y0, Y0; \
	VPSLLQ $32, Y0, Y0; \
	VPOR Y2, Y0, Y0; \
	VPMULHUW Y10, Y0, Y2; \
	VPSRLW $3, Y2, Y2; \
	VPMULLW Y11, Y2, Y3; \
	VPSUBW Y3, Y0, Y0; \
	VPSLLD $16, Y0, Y0; \
	VPOR Y2, Y0, Y0; \
	TENS(Y0); \
	/* Y2 has cells 0 and 2, and Y3 cells 1 and 3. R8 and R9 mark their digits that are not 0, and each last one. */ \
	VPUNPCKLQDQ Y0, Y1, Y2; \
	VPUNPCKHQDQ Y0, Y1, Y3; \
	VPCMPGTB Y5, Y2, Y0; \
	VPCMPGTB Y5, Y3, Y1; \
	VPMOVMSKB Y0, R8; \
	VPMOVMSKB Y1, R9; \
	ORL  $0x80008000, R8; \
	ORL  $0x80008000, R9; \
	VPOR Y14, Y2, Y2; \
	VPOR Y14, Y3, Y3; \
	MOVL R8, R10; \
	MOVL R9, R11; \
	SHRL $16, R10; \
	SHRL $16, R11

// func formatVector(text []byte, cells []int64, separators []byte) (start int, ok bool)
TEXT ·formatVector(SB), NOSPLIT, $0-81
	MOVQ text_base+0(FP), DI
	ADDQ text_len+8(FP), DI
	MOVQ cells_base+24(FP), SI
	MOVQ cells_len+32(FP), CX
	MOVQ separators_base+48(FP), BX
	CONSTANTS
	JMP  next

four:
	DIGITS
	SEPARATOR(3)
	VEXTRACTI128 $1, Y3, -17(DI)
	BEGIN(R11)
	SEPARATOR(2)
	VEXTRACTI128 $1, Y2, -17(DI)
	BEGIN(R10)
	SEPARATOR(1)
	VMOVDQU X3, -17(DI)
	BEGIN(R9)
	SEPARATOR(0)
	VMOVDQU X2, -17(DI)
	BEGIN(R8)

next:
	SUBQ $4, CX
	JGE  four

	SUBQ text_base+0(FP), DI
	MOVQ DI, start+72(FP)
	VPSRLQ $32, Y4, Y4
	VPTEST Y4, Y4
	SETEQ ok+80(FP)
	VZEROUPPER
	RET

// func formatVectorCells(text []byte, cells []int64, forms []uint8, first *cellForm) (start int, ok bool)
TEXT ·formatVectorCells(SB), NOSPLIT, $0-89
	MOVQ text_base+0(FP), DI
	ADDQ text_len+8(FP), DI
	MOVQ cells_base+24(FP), SI
	MOVQ cells_len+32(FP), CX
	MOVQ forms_base+48(FP), BX
	MOVQ first+72(FP), R12
	CONSTANTS
	JMP  next

four:
	DIGITS
	VEXTRACTI128 $1, Y3, -16(DI)
	CELL(3, R11)
	VEXTRACTI128 $1, Y2, -16(DI)
	CELL(2, R10)
	VMOVDQU X3, -16(DI)
	CELL(1, R9)
	VMOVDQU X2, -16(DI)
	CELL(0, R8)

next:
	SUBQ $4, CX
	JGE  four

	SUBQ text_base+0(FP), DI
	MOVQ DI, start+80(FP)
	VPSRLQ $32, Y4, Y4
	VPTEST Y4, Y4
	SETEQ ok+88(FP)
	VZEROUPPER
	RET
