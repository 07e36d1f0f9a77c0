#include <crts.h>
#include <simd.h>

extern void SLAVE_FUN(kernel)(void *);

int main(void)
{
    athread_init();
    athread_spawn(kernel, 0);
    athread_join();
    return simd_reduc_plusw(simd_set_intv8(1, 2, 4, 8, 16, 32, 64, 128)) != 255 ||
           simd_reduc_pluss(simd_set_floatv4(1, 2, 4, 8)) != 15 ||
           simd_reduc_plusd(simd_set_doublev4(1e16, 1, 1, 1)) != 1e16 + 2;
}
