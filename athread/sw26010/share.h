/* What athread.h and slave.h have in common: the names that programs get from either without asking. They are
 * the vendor's, so add none that a program might define itself. */
#ifndef SWEMU_SHARE_H
#define SWEMU_SHARE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define MAX_CORES 64
#define MAX_THREADS 64
#define CG_NUM 4
#define SW3_SIGMAX 63
#define SIGCORE 50
#define SIGEXPT 55

/* As on the machine, this is not the real size, which is 65536, unless _LDM_BLOCK says so. */
#ifndef LDM_SIZE
#ifdef _LDM_BLOCK
#define LDM_SIZE (_LDM_BLOCK * 1024)
#else
#define LDM_SIZE 0x4000
#endif
#endif
#define LDM_SIZE_8 (LDM_SIZE * 8)

/* athread_task_info sets these. */
#pragma GCC visibility push(default)
extern int __cgid;
extern int __cgnum;
#pragma GCC visibility pop

#define BitGet(mask, n) (((mask) >> (n)) & 1UL)
#define BitSet(mask, n) ((mask) |= 1UL << (n))
#define BitClr(mask, n) ((mask) &= ~(1UL << (n)))
#define BitCount(mask) __builtin_popcountl(mask)

#endif
