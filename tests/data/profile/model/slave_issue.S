#define LOOP(name) .globl name; .ent name; name: ldi $sp, -64($sp); 1:
#define END(name) subl $16, 1, $16; bgt $16, 1b; ldi $sp, 64($sp); ret $31, ($26), 1; .end name

	.section .text1, "ax", "progbits"

# Eight multiplications and eight loads, in pairs.
LOOP(issue_both)
	.irp	n, 1, 2, 3, 4, 5, 6, 7, 8
	vmuld	$31, $31, $\n
	ldl	$17, 0($sp)
	.endr
END(issue_both)

# The same, one kind after the other.
LOOP(issue_one)
	.irp	n, 1, 2, 3, 4, 5, 6, 7, 8
	vmuld	$31, $31, $\n
	.endr
	.rept	8
	ldl	$17, 0($sp)
	.endr
END(issue_one)

LOOP(await_operand)
	vdivd	$1, $1, $1
END(await_operand)
