#!/bin/bash
# What cannot be translated is refused by name, at its line, and leaves no object.
# shellcheck disable=SC2016 # the dollar signs are the assembler's
. "$SWEMU_TESTS/harness/lib.sh"

# refused SIDE FILE TEXT: the error must be at line 3.
refused() {
    run sw5cc "$1" -c "$2" -o bad.o
    expect_status 1
    grep -F "$2:3: error: " "$stderr" | grep -qF -e "$3" || fail "no error at line 3 with: $3"
    [ ! -e bad.o ] || fail "an object was written"
}

# Rows of source|message, with \n for a new line.
while IFS='|' read -r source message; do
    printf '.globl f\nf: nop\n%b\nret\n' "$source" >bad.s
    refused -slave bad.s "$message"
done <<'END'
frobnicate $1, $2|unknown Sunway instruction 'frobnicate'
.frobnicate 1|unknown directive '.frobnicate'
ldl $1, x($gp) !tlsgd|unknown relocation '!tlsgd'
addl $1, 1, $2 !literal|'!literal' does not apply to 'addl'
addl $1, $2|wrong operands for 'addl', which is written 'addl source, source, destination'
addl $1, $2, 3|wrong operands for 'addl'
addl $1, $32, $3|'$32' is not a register
faddd $f1, $f2, $f3|only the master has $f registers
addl $1, typo, $3|'typo' is neither a register nor a number
addl $1, $2, $3 junk|unexpected 'junk'
beq $1, nowhere|label 'nowhere' is not defined
br 1f|label '1f' is not defined
br f+4|an offset from the code label 'f'
f: nop|'f' is already defined, at line 2
ldi $1, 1/0|division by zero
ldi $1, 0x1ffffffffffffffff|does not fit in 64 bits
.long 0x43ff075f|data in the code section
.data; nop|which is not for code
.data; .globl x; x: .byte 256; .text|256 does not fit in 8 bits
.data; .skip -1; .text|cannot reserve -1 bytes
.data; .skip 8; .org 4; .text|cannot move backwards
.data; .ascii "open\n.text|no closing quote
.section .ctors, "aw"|section '.ctors' is not supported
.set frobnicate|unknown option 'frobnicate'
.if 1|'.if' has no matching '.endif'
.endm|outside any block
.macro m; m; .endm; m|nested more than 100 deep
.rept 1000000; nop; .endr|at most 200000 instructions
.error "100%s wrong"|100%s wrong
/* open|this comment has no end
END

# The preprocessor does not move lines, and each error is reported.
printf '%s\n' '#define BAD frobnicate' '/* a comment */' 'BAD' '#if 0' '#endif' 'worse' >bad.S
refused -slave bad.S "'frobnicate'"
expect_stderr "bad.S:6: error: unknown Sunway instruction 'worse'"

while IFS='|' read -r side statement message; do
    printf 'void f(long x, long double big)\n{\n%s;\nout:;\n}\n' "$statement" >bad.c
    refused "$side" bad.c "$message"
done <<'END'
-slave|asm("nop\n frobnicate %0" : "+r"(x))|unknown Sunway instruction 'frobnicate'
-host|asm("getr %0" : "=r"(x))|'getr' is an instruction of the slave cores
-slave|asm("addl %0, 1" : "+r"(x))|wrong operands for 'addl'
-slave|asm("addl $1, 1, %1")|this asm statement has no operand 1
-slave|asm("bne %0, elsewhere" : : "r"(x))|label 'elsewhere' is not defined in this asm statement
-slave|asm("bsr $26, g")|'bsr' is supported in assembly files, but not in an asm statement
-slave|asm(".long 0")|'.long' is supported in assembly files
-slave|asm("ldl %0, 8($sp)" : "=r"(x))|only stack that it takes and gives back
-slave|asm("ldi $sp, -32($sp)")|only stack that it takes and gives back
-slave|asm("mov %0, $sp" : : "r"(x))|only stack that it takes and gives back
-slave|asm("mov $sp, $1; subl $sp, %0, $sp; mov $1, $sp" : : "r"(x))|only stack that it takes and gives back
-slave|asm goto("nop" : : : : out)|'asm goto' is not supported
END

printf '\n\n%s\n' 'asm("f: ret $31, ($26), 1");' >bad.c
refused -slave bad.c "outside any function"

# Other line ends and blanks, a byte order mark, and no text at all.
printf '\xef\xbb\xbf.globl\xc2\xa0f\r\n\xe3\x80\x80f:\r\nfrobnicate\r\n' >bad.s
refused -slave bad.s "'frobnicate'"
expect_equal "$(grep -c ': error: ' "$stderr")" 1
: >empty.s
sw5cc -slave -c empty.s
printf 'n\0o\0p\0' >wide.s
run sw5cc -slave -c wide.s
expect_status 1
expect_stderr "NUL byte"
