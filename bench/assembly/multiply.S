/* A GEMM kernel in the manner of the Sunway libraries: sixteen sums in registers, a copy of the loop for each
 * role in the mesh, and the outer loops' counters parked in the lanes of a vector. */
#include "block.h"

#ifdef SINGLE
#define REAL 4
#define LOAD vlds
#define SPREAD ldse
#define STORE vsts
#define ADD_PRODUCT vmas
#else
#define REAL 8
#define LOAD vldd
#define SPREAD ldde
#define STORE vstd
#define ADD_PRODUCT vmad
#endif
#define ROW (BLOCK * REAL)

#define factor $22
#define a_next $23
#define b_next $24
#define tile $25
#define scratch $28
#define parked $29
#define I 2
#define J 5

	.macro	move_row how, row, s0, s1, s2, s3
	\how	\s0, \row * ROW(tile)
	\how	\s1, \row * ROW + 4 * REAL(tile)
	\how	\s2, \row * ROW + 8 * REAL(tile)
	\how	\s3, \row * ROW + 12 * REAL(tile)
	.endm

	.macro	each_row what, how
	\what	\how, 0, $0, $1, $2, $3
	\what	\how, 1, $4, $5, $6, $7
	\what	\how, 2, $8, $9, $10, $11
	\what	\how, 3, $12, $13, $14, $15
	.endm

	.macro	take sends, value, place, load, broadcast, get
#ifdef MESH
	.if	\sends
	\broadcast \value, \place
	.else
	\get	\value
	.endif
#else
	\load	\value, \place
#endif
	.endm

	.macro	add_row sends_a, row, s0, s1, s2, s3
	take	\sends_a, factor, \row * ROW(a_next), SPREAD, ldder, getr
	ADD_PRODUCT factor, $20, \s0, \s0
	ADD_PRODUCT factor, $21, \s1, \s1
	ADD_PRODUCT factor, $26, \s2, \s2
	ADD_PRODUCT factor, $27, \s3, \s3
	.endm

	.macro	all_tiles sends_a, sends_b
	vinsw	$31, parked, I, parked
1:	vinsw	$31, parked, J, parked
2:	vextw	parked, I, a_next
	vextw	parked, J, b_next
	addl	a_next, b_next, tile
	addl	$18, tile, tile
	addl	$16, a_next, a_next
	addl	$17, b_next, b_next
	each_row move_row, LOAD
	mov	$19, scratch
3:	take	\sends_b, $20, 0(b_next), LOAD, vldc, getc
	take	\sends_b, $21, 4 * REAL(b_next), LOAD, vldc, getc
	take	\sends_b, $26, 8 * REAL(b_next), LOAD, vldc, getc
	take	\sends_b, $27, 12 * REAL(b_next), LOAD, vldc, getc
	each_row add_row, \sends_a
	ldi	a_next, REAL(a_next)
	ldi	b_next, ROW(b_next)
	subw	scratch, 1, scratch
	bgt	scratch, 3b
	each_row move_row, STORE
	vextw	parked, J, scratch
	addw	scratch, 16 * REAL, scratch
	vinsw	scratch, parked, J, parked
	ldi	scratch, -ROW(scratch)
	blt	scratch, 2b
	vextw	parked, I, scratch
	ldi	scratch, 4 * ROW(scratch)
	vinsw	scratch, parked, I, parked
	ldi	scratch, -BLOCK * ROW(scratch)
	blt	scratch, 1b
	br	.Ldone
	.endm

	.macro	each_saved how
	.irp	n, 9, 10, 11, 12, 13, 14, 15, 26
	\how	$\n, (\n - 9) * 32($sp)
	.endr
	.endm

	.text
	.globl	multiply
	.ent	multiply
multiply:
	ldi	$sp, -576($sp)
	each_saved vstd
	beq	$20, .Lgets_a
	beq	$21, .Lsends_a_only
	all_tiles 1, 1
.Lsends_a_only:
	all_tiles 1, 0
.Lgets_a:
	beq	$21, .Lgets_both
	all_tiles 0, 1
.Lgets_both:
	all_tiles 0, 0
.Ldone:	each_saved vldd
	ldi	$sp, 576($sp)
	ret	$31, ($26), 1
	.end	multiply
