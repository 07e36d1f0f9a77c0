/* Names for the integer registers in assembly files, by their use in the calling convention, as on Alpha. */
#ifndef SWEMU_ASM_REGDEF_H
#define SWEMU_ASM_REGDEF_H

/* clang-format off */

/* The result. */
#define v0 $0

/* Temporaries. */
#define t0 $1
#define t1 $2
#define t2 $3
#define t3 $4
#define t4 $5
#define t5 $6
#define t6 $7
#define t7 $8

/* Kept across calls. */
#define s0 $9
#define s1 $10
#define s2 $11
#define s3 $12
#define s4 $13
#define s5 $14
#define s6 $15
#define fp $15

/* Arguments. */
#define a0 $16
#define a1 $17
#define a2 $18
#define a3 $19
#define a4 $20
#define a5 $21

/* More temporaries. */
#define t8 $22
#define t9 $23
#define t10 $24
#define t11 $25

/* The return address, the callee's address, the assembler's temporary, and the fixed registers. */
#define ra $26
#define t12 $27
#define pv $27
#define AT $28
#define gp $29
#define sp $30
#define zero $31
/* clang-format on */

#endif
