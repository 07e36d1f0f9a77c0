/* Operands as real programs write them, rightly and wrongly. */
#include <simd.h>
#include <slave.h>

extern int total;

static void written_input(void)
{
    int256 unset;
    long kept = 5;
    asm volatile("ldi %0, 0xff\n sync %0\n synr %0\n" : : "r"(unset) : "memory");
    asm volatile("ldi %0, 0xff\n sync %0\n synr %0\n" : : "r"(kept) : "memory");
    if (_MYID == 0)
        printf("written input: %ld\n", kept);
}

/* The output is not the register that got the operand's lane. */
static void add_atomically(int amount)
{
    unsigned long request;
    asm volatile("vshff $31, %1, 1, %1; ldi %0, 4(%1); updt %0, 0(%2)"
                 : "=r"(request)
                 : "r"(amount), "r"(&total));
}

static void subtract_two(void)
{
    unsigned long request;
    asm volatile("ldi %0, %1($31); vshuffle $31, %0, 1, %0; ldi %0, 6(%0); updt %0, 0(%2)"
                 : "=r"(request)
                 : "n"(2), "r"(&total));
}

static void wrong_constraints(void)
{
    doublev4 v = simd_set_doublev4(1, 2, 3, 4);
    long a = 7, b, c, wide = 0x123456789abcdef1;
    float scratch;
    asm("vinsf %1, %0, 2, %0" : "=r"(v) : "r"(9.0));
    printf("output that is read: %g %g %g %g\n", v[0], v[1], v[2], v[3]);
    asm("addl %2, 1, %0; addl %2, 2, %1" : "=r"(b), "=r"(c) : "r"(a));
    printf("no early clobber: %ld %ld\n", b, c);
    asm("ldl %2, 0(%1); addl %2, 1, %0" : "=r"(b) : "r"(&wide), "r"(scratch));
    printf("float as scratch: %lx\n", b);
}

static long widened(int which)
{
    struct {
        unsigned char byte;
        signed char signed_byte;
        unsigned short half;
        unsigned word;
    } s = {0xff, -1, 0xffff, 0xffffffff}, *p = &s;
    long result;
    if (which == 0)
        asm("mov %1, %0" : "=r"(result) : "r"(p++->byte));
    else if (which == 1)
        asm("mov %1, %0" : "=r"(result) : "r"(p++->signed_byte));
    else if (which == 2)
        asm("mov %1, %0" : "=r"(result) : "r"(p++->half));
    else
        asm("mov %1, %0" : "=r"(result) : "r"(p++->word));
    return p == &s + 1 ? result : 0;
}

static void types(void)
{
    floatv4 f = simd_set_floatv4(1, 2, 3, 4), g;
    float single;
    double lane;
    long cell = 40, *pointer;
    printf("widened: %ld %ld %ld %ld\n", widened(0), widened(1), widened(2), widened(3));
    asm("vshff %2, %2, 0x1b, %0; vextf %2, 2, %1" : "=&f"(g), "=f"(single) : "f"(f));
    asm("vextf %1, 3, %0" : "=r"(lane) : "r"(f));
    printf("floats: %g %g %g\n", g[0], single, lane);
    asm("ldl $1, %0; addl $1, %2, $1; stl $1, %0; ldi %1, %0" : "+m"(cell), "=r"(pointer) : "I"(2) : "$1");
    printf("memory: %ld %d\n", cell, pointer == &cell);
}

static long triangle(long n)
{
    long sum = 0;
    asm("  beq %[n], 2f\n"
        "1: addl %[sum], %[n], %[sum]  # a comment\n"
        "  subl %[n], 1, %[n]\n"
        "  bgt %[n], 1b\n"
        "2:"
        : [sum] "+r"(sum), [n] "+r"(n));
    return sum;
}

static inline long magnitude(long n)
{
    asm("bge %0, done; negl %0, %0; done:" : "=r"(n) : "0"(n));
    return n;
}

static void fixed_registers(void)
{
    register long pinned asm("$5") = 20;
    long result, stack;
    asm volatile("ldi $7, 11($31)" : : : "$7");
    asm volatile("addl $5, $7, %0" : "=r"(result) : "r"(pinned));
    printf("fixed: %ld\n", result);
    asm volatile("ldi $sp, -64($sp); stl %1, 8($30); ldl %0, 8($sp); ldi $sp, 64($sp)"
                 : "=r"(result)
                 : "r"(33L));
    asm volatile("ldi %0, 0($sp)" : "=r"(stack));
    printf("pushed: %ld; $sp is near the locals: %d\n", result,
           (unsigned long)(stack - (long)&result + 4096) < 8192);
}

void kernel(void)
{
    written_input();
    if (_MYID == 0) {
        wrong_constraints();
        types();
        printf("labels: %ld %ld %ld %ld\n", triangle(0), triangle(10), magnitude(-4), magnitude(6));
        fixed_registers();
    }
    asm volatile("#nop" : : : "memory");
    subtract_two();
    add_atomically(5);
}
