#define DESCRIPTOR 0
#define BUFFER 32
#define REPLY 64
#define row $1
#define column $2
#define memory $3
#define sum $9

	.macro	transfer op
	stw	$31, REPLY($sp)
	vstd	$31, DESCRIPTOR($sp)
	ldi	$4, 32
	stw	$4, DESCRIPTOR($sp)
	ldi	$4, \op
	stb	$4, DESCRIPTOR+7($sp)
	ldi	$4, REPLY($sp)
	sth	$4, DESCRIPTOR+8($sp)
	vldd	$4, DESCRIPTOR($sp)
	ldi	$5, BUFFER($sp)
	dma	$4, memory, $5
1:	ldw	$4, REPLY($sp)
	cmpeq	$4, 1, $4
	beq	$4, 1b
	memb
	.endm

	.macro	broadcast place, vector, element, get, offset
	bne	\place, 1f
	\vector	$4, BUFFER($sp)
	\element $5, BUFFER+\offset($sp)
	br	2f
1:	\get	$4
	\get	$5
2:	vaddd	sum, $4, sum
	vaddd	sum, $5, sum
	.endm

	.text
	.globl	kernel
	.ent	kernel
kernel:	ldi	$sp, -96($sp)
	rcsr	row, 1
	rcsr	column, 2
	s8addl	row, column, memory
	sll	memory, 5, memory
	addl	memory, $16, memory
	transfer 1
	vfmov	$31, sum
	broadcast column, vldr, ldder, getr, 8
	broadcast row, vldc, lddec, getc, 16
	sync	0xff
	synr	0xff
	vldd	$6, BUFFER($sp)
	xor	column, 1, $4
	putr	$6, $4
	xor	row, 1, $4
	putc	$6, $4
1:	rcsr	$4, 0x34
	bne	$4, 1b
	getr	$4
	getc	$5
	vaddd	sum, $4, sum
	vaddd	sum, $5, sum
	vstd	sum, BUFFER($sp)
	transfer 0
	ldi	$sp, 96($sp)
	ret	$31, ($26), 1
	.end	kernel
