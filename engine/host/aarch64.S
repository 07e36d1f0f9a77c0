/* The context switch for AArch64: see host.h. A saved context is x19 to x30, then d8 to d15. */
#define SAVED_BYTES 160

    .text

/* void context_switch(struct context *from, void *stack, void *thread_pointer) */
    .globl context_switch
    .hidden context_switch
    .type context_switch, %function
    .p2align 4
context_switch:
    stp x19, x20, [sp, #-SAVED_BYTES]!
    stp x21, x22, [sp, #16]
    stp x23, x24, [sp, #32]
    stp x25, x26, [sp, #48]
    stp x27, x28, [sp, #64]
    stp x29, x30, [sp, #80]
    stp d8, d9, [sp, #96]
    stp d10, d11, [sp, #112]
    stp d12, d13, [sp, #128]
    stp d14, d15, [sp, #144]
    mov x3, sp
    mov sp, x1
    msr tpidr_el0, x2
    /* Last, because another thread may resume `from` as soon as it sees this. */
    stlr x3, [x0]
    ldp x21, x22, [sp, #16]
    ldp x23, x24, [sp, #32]
    ldp x25, x26, [sp, #48]
    ldp x27, x28, [sp, #64]
    ldp x29, x30, [sp, #80]
    ldp d8, d9, [sp, #96]
    ldp d10, d11, [sp, #112]
    ldp d12, d13, [sp, #128]
    ldp d14, d15, [sp, #144]
    ldp x19, x20, [sp], #SAVED_BYTES
    ret
    .size context_switch, . - context_switch

/* void *context_make(void *stack_top, void (*entry)(void)) */
    .globl context_make
    .hidden context_make
    .type context_make, %function
context_make:
    and x0, x0, #-16
    str x1, [x0, #-SAVED_BYTES]! /* x19 */
    adr x2, context_start
    stp xzr, x2, [x0, #80]       /* x29 and x30 */
    ret
    .size context_make, . - context_make

    .type context_start, %function
context_start:
    .cfi_startproc
    .cfi_undefined x30 /* backtraces end here */
    blr x19
    brk #0
    .cfi_endproc
    .size context_start, . - context_start

    .section .note.GNU-stack, "", %progbits
