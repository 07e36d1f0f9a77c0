/* Statements that are short of registers put $30 aside, in an operand or in memory, and restore it. */
#include <slave.h>

extern long sums[64], products[64];

void kernel(void)
{
    long aside, slot[1], count = _MYID + 1, result;
    asm volatile("mov $30, %0\n"
                 "mov $31, $30\n"
                 "1: addl $30, %2, $30\n"
                 "subl %2, 1, %2\n"
                 "bgt %2, 1b\n"
                 "mov $30, %1\n"
                 "mov %0, $30"
                 : "=&r"(aside), "=&r"(result), "+r"(count));
    sums[_MYID] = result;
    asm volatile("stl $30, 0(%1)\n"
                 "addl %2, 2, $30\n"
                 "mull $30, $30, %0\n"
                 "ldl $30, 0(%1)"
                 : "=&r"(result)
                 : "r"(slot), "r"((long)_MYID)
                 : "memory");
    products[_MYID] = result;
}
