/* What GCC 4 for Sunway accepts, and clang for the host does not. */
#include <stdio.h>

static void call(void (*callback)(void))
{
    callback();
}

void callback(void)
{
    puts("callback");
}

int main(void)
{
    register long argument asm("$16") = 40;
    register long result __asm__("$0");
    register char *stack asm("$30");
    double x = 1.5, y;
    long sum;
    asm volatile("addl $16, 2, $0" : "=r"(result) : "r"(argument));
    asm volatile("ldi $1, 7\n\taddl $1, %2, %0\n\tfaddd %3, %3, %1"
                 : "=r"(sum), "=&f"(y)
                 : "I"(200), "f"(x)
                 : "$1", "$f2", "memory");
    printf("%ld %ld %g %d\n", result, sum, y, stack - (char *)&x < 4096 && (char *)&x - stack < 4096);
    later(3, "three");
    narrow(2.5, 'c');
    call(callback);
    return 0;
}

void later(int number, char *name)
{
    printf("%d %s\n", number, name);
}

void narrow(float x, char c)
{
    printf("%g %c\n", x, c);
}
