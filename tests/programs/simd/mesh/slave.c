/* The mesh intrinsics, with each kind of operand. */
#include <simd.h>
#include <slave.h>

extern int wrong[64];
__thread_local double table[4];

static int differs(doublev4 v, double first, double step)
{
    athread_syn(ARRAY_SCOPE, 0xffff);
    return simd_vextf0(v) != first || simd_vextf3(v) != first + 3 * step;
}

void kernel(void)
{
    doublev4 d = simd_set_doublev4(0, 1, 2, 3);
    floatv4 f = d;
    intv8 i = _MYID;
    long n = 0;
    int k, count = 0;
    for (k = 0; k < 4; k++)
        table[k] = 10 * _MYID + k;

    simd_putr(d + _MYID, _COL ^ 1);
    count += differs(simd_getr(d), _MYID ^ 1, 1);
    simd_putc(f * 0.5, _ROW ^ 1);
    count += differs(simd_getc(d), 0, 0.5);
    __builtin_sw64_putR(d, _COL ^ 2);
    count += differs(__builtin_sw64_getxR(f), 0, 1);
    __builtin_sw64_putC(i, _ROW ^ 4);
    count += differs(simd_vextw7(__builtin_sw64_getxC(i)), _MYID ^ 32, 0);
    simd_putr(_MYID + (1L << 40), _COL ^ 7);
    count += differs(simd_getr(n), (_MYID ^ 7) + (1L << 40), 0);

    if (_COL == 2)
        simd_loadr(d, table);
    else
        d = simd_getr(d);
    count += differs(d, 10 * (8 * _ROW + 2), 1);
    if (_ROW == 3)
        simd_loadc(d, table);
    else
        d = simd_getc(d);
    count += differs(d, 10 * (24 + _COL), 1);
    if (_COL == 0)
        simd_loader(d, table + 1);
    else
        d = simd_getr(d);
    count += differs(d, 80 * _ROW + 1, 0);
    if (_ROW == 0)
        simd_loadec(d, table + 2);
    else
        d = simd_getc(d);
    count += differs(d, 10 * _COL + 2, 0);
    wrong[_MYID] = count;
}
