	.set noreorder
	.arch sw3
	.file 1 "origin.c"
	BASE = 3 + 4 * 2
	.equ SHIFTED, 1 << 4 | 1
	total = $0

	.section .rodata, "a", "progbits"
	.align 3
	.globl constants
	.type constants, @object
constants:
	.byte -1, 0x10, 'x', BASE
	.word 0b101, -300
	.long SHIFTED, (7 - 1) / 2
	.quad .Lend - constants		/* known only later */
	.float 1.25
	.balign 8
	.double -2.5e3
	.ascii "a#b;\143\000"
	.org 48
	.quad shared + 16
.Lend:
	.size constants, . - constants

	.data
	.align 3
	.globl shared
shared:	.skip 8
	.rept 3
	.quad 20
	.endr
	.comm merged, 8, 8
	.lcomm zeros, 64

	.section .tdata_local, "waT", "progbits"
	.align 3
	.globl own
own:	.quad 100

	.section .debug_info, "", "progbits"
	.uleb128 300

	.section .text1
	.globl gather
	.ent gather
gather:
	.frame $sp, 0, $26, 0
	.prologue 0
	.loc 1 10 0
	ldih	$1, own($31)	!tprelhi
	ldi	$1, own($1)	!tprello
	ldl	total, 0($1)
	addl	total, 1, $2
	stl	$2, 0($1)
	ldih	$1, own_from_c($31)	!tprelhi
	ldl	$1, own_from_c($1)	!tprello
	addl	total, $1, total
	ldih	$1, from_c($gp)	!gprelhigh
	ldl	$1, from_c($1)	!gprellow
	addl	total, $1, total
	ldl	$1, shared+24($gp)	!gprel
	addl	total, $1, total
	ldl	$1, zeros($gp)	!literal
	ldl	$1, 56($1)
	addl	total, $1, total
	ldl	$1, merged($gp)	!literal
	faal	$31, 0($1)
	ret	$31, ($26), 1
	.end gather

	.macro load to, value=7
	.if \value > 100
	ldi	\to, 100
	.elseif \value == 7
	ldi	\to, 70
	.else
	.error "not reached"
	.endif
	.endm

	.globl chosen
chosen:	load	$1
	load	$2, 5000
	.ifndef BASE
	clr	$1
	.endif
	addl	$1, $2, $0
	ret
