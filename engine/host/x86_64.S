/* The context switch for x86-64: see host.h. */
    .text

/* void context_switch(struct context *from, void *stack, void *thread_pointer) */
    .globl context_switch
    .hidden context_switch
    .type context_switch, @function
    .p2align 4
context_switch:
    pushq %rbp
    pushq %rbx
    pushq %r12
    pushq %r13
    pushq %r14
    pushq %r15
    movq %rsp, %rax
    movq %rsi, %rsp
    wrfsbase %rdx
    /* Last, because another thread may resume `from` as soon as it sees this. */
    movq %rax, (%rdi)
    popq %r15
    popq %r14
    popq %r13
    popq %r12
    popq %rbx
    popq %rbp
    ret
    .size context_switch, . - context_switch

/* void *context_make(void *stack_top, void (*entry)(void)) */
    .globl context_make
    .hidden context_make
    .type context_make, @function
context_make:
    andq $-16, %rdi
    leaq -56(%rdi), %rax
    movq %rsi, 32(%rax) /* rbx */
    movq $0, 40(%rax)   /* rbp */
    leaq context_start(%rip), %rcx
    movq %rcx, 48(%rax)
    ret
    .size context_make, . - context_make

    .type context_start, @function
context_start:
    .cfi_startproc
    .cfi_undefined rip /* backtraces end here */
    call *%rbx
    ud2
    .cfi_endproc
    .size context_start, . - context_start

    .section .note.GNU-stack, "", @progbits
