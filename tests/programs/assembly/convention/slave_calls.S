#define FUNCTION(name) .globl name; .ent name; name:
#define PUSH(bytes) ldi $sp, -bytes($sp); stl $26, bytes-8($sp)
#define RETURN(bytes) ldl $26, bytes-8($sp); ldi $sp, bytes($sp); ret $31, ($26), 1

	.section .rodata
format:	.string "printf: %d %.1f %s %ld %g %d %g\n"
word:	.string "text"
	.align 3
cases:	.quad .Lfirst, .Lsecond

	.section .text1, "ax", "progbits"

# The sum of all ten arguments.
FUNCTION(mixed)
	ldl	$1, 0($18)
	ldw	$2, 0($sp)
	ldl	$3, 24($sp)
	addl	$16, $1, $1
	addl	$20, $1, $1
	addl	$2, $1, $1
	addl	$3, $1, $1
	fcvtld	$1, $0
	fldd	$2, 8($sp)
	flds	$3, 16($sp)
	.irp	term, $17, $19, $21, $2, $3
	faddd	$0, \term, $0
	.endr
	ret	$31, ($26), 1
	.end mixed

# weigh(b, a, d, c, e, f + 256, h, g, c)
FUNCTION(forward)
	ldih	$gp, 0($27)	!gpdisp!1
	ldi	$gp, 0($gp)	!gpdisp!1
	PUSH(64)
	ldw	$1, 72($sp)
	stl	$1, 0($sp)
	fldd	$1, 64($sp)
	fstd	$1, 8($sp)
	fsts	$18, 16($sp)
	mov	$16, $1; mov $17, $16; mov $1, $17
	mov	$18, $1; mov $19, $18; mov $1, $19
	ldi	$21, 256($21)
	ldl	$27, weigh($gp)	!literal!2
	call	$26, ($27), weigh	!lituse_jsr!2
	ldgp	$gp, 0($26)
	RETURN(64)
	.end forward

FUNCTION(halve)
	ldi	$1, 2
	fcvtls	$1, $1
	fdivs	$16, $1, $0
	ret
	.end halve

FUNCTION(scale)
	vcpyf	$17, $17
	vmuls	$16, $17, $0
	ret
	.end scale

# function(x, 3)
FUNCTION(apply)
	PUSH(32)
	mov	$16, $27
	mov	$17, $16
	ldi	$17, 3
	call	$26, ($27)
	RETURN(32)
	.end apply

	.macro	divide helper, slot
	mov	$9, $16
	mov	$10, $17
	bsr	$26, \helper
	stl	$0, 8 * \slot($11)
	.endm

FUNCTION(divisions)
	PUSH(32)
	stl	$9, 0($sp); stl $10, 8($sp); stl $11, 16($sp)
	mov	$16, $9; mov $17, $10; mov $18, $11
	divide	__divw, 0
	divide	__reml, 1
	divide	__divwu, 2
	mov	$9, $24
	mov	$10, $25
	ldl	$27, __divl($gp)	!literal
	call	$23, ($27), __divl
	stl	$27, 24($11)
	ldl	$9, 0($sp); ldl $10, 8($sp); ldl $11, 16($sp)
	RETURN(32)
	.end divisions

# Prints, and returns ldexp(x, 4).
FUNCTION(library)
	PUSH(32)
	fstd	$16, 16($sp)
	faddd	$16, $16, $21
	mov	$16, $18
	ldih	$16, format($gp)	!gprelhigh
	ldi	$16, format($16)	!gprellow
	ldi	$17, -1
	ldl	$19, word($gp)	!literal
	ldi	$20, 1234
	stl	$20, 0($sp)
	fstd	$18, 8($sp)
	bsr	$26, printf
	fldd	$16, 16($sp)
	ldi	$17, 4
	bsr	$26, ldexp
	RETURN(32)
	.end library

FUNCTION(undeclared)
	fcvtld	$17, $17
	fmuld	$16, $17, $0
	fcvtdlr	$0, 5, $0
	ret
	.end undeclared

FUNCTION(factorial)
	ldi	$0, 1
	beq	$16, 1f
	PUSH(32)
	stl	$16, 0($sp)
	subl	$16, 1, $16
	bsr	$26, factorial
	ldl	$16, 0($sp)
	mull	$0, $16, $0
	RETURN(32)
1:	ret
	.end factorial

# Doubles its argument in a subroutine with a convention of its own, and ends in a C function.
FUNCTION(tail)
	bsr	$23, twice
	br	$31, negative
twice:	addl	$16, $16, $16
	ret	$31, ($23)
	.end tail

FUNCTION(pick)
	ldl	$1, cases($gp)	!literal
	s8addl	$16, $1, $1
	ldl	$1, 0($1)
	jmp	$31, ($1)
.Lfirst:
	ldi	$0, 11
	ret
.Lsecond:
	ldi	$0, 22
	ret
	.end pick

# Pushes n to 1, and pops them into a sum.
FUNCTION(sum_to)
	mov	$sp, $1
	clr	$0
1:	subl	$sp, 8, $sp
	stl	$16, 0($sp)
	subl	$16, 1, $16
	bgt	$16, 1b
2:	ldl	$2, 0($sp)
	addl	$sp, 8, $sp
	addl	$0, $2, $0
	cmpeq	$sp, $1, $2
	beq	$2, 2b
	ret
	.end sum_to

# 3 * n, counted in $sp.
FUNCTION(borrow_sp)
	vinsf	$sp, $1, 3, $1
	mov	$16, $sp
	clr	$0
1:	addl	$0, 3, $0
	subl	$sp, 1, $sp
	bgt	$sp, 1b
	vextf	$1, 3, $sp
	ret
	.end borrow_sp
