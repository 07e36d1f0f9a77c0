/* Part of crts.h: who a core is, and its clock. */
#ifndef SWEMU_PRO_CRTS_IDENTITY_H
#define SWEMU_PRO_CRTS_IDENTITY_H

/* The process in its job and on its node, and how many slave cores it has in a group and on the node. */
extern int CRTS_rank, CRTS_size, CRTS_node_rank, CRTS_node_size, CRTS_jobid;
extern int CRTS_array_tsize, CRTS_node_tsize;

uint64_t swemu_cycles(void);
int athread_get_id(int);

#define CRTS_MAX_MPE_NUM 6
#define CRTS_MAX_SPE_NUM 64

#ifdef __SWEMU_SLAVE__
extern __thread_local int _MYID;
extern __thread_local char _PEN, _ROW, _COL, _CGN;

/* For the macros that are blocks on the machine, and need no semicolon. The compiler adds a missing one. */
#define SWEMU_BLOCK(expression) __swemu_block(expression)

#define CRTS_tid _PEN
#define CRTS_rid _ROW
#define CRTS_cid _COL
#define CRTS_cgn _CGN
#define CRTS_CGN _CGN
#define athread_tid _PEN
#define athread_rid _ROW
#define athread_cid _COL
#define athread_cgn _CGN

#define CRTS_smng_get_tid() ((int)_PEN)
#define CRTS_smng_get_rid() ((int)_ROW)
#define CRTS_smng_get_cid() ((int)_COL)
#define CRTS_smng_get_cgn() ((int)_CGN)
#define CRTS_smng_cgn() ((int)_CGN)
#define athread_get_tid() ((int)_PEN)
#define athread_get_rid() ((int)_ROW)
#define athread_get_cid() ((int)_COL)
#define athread_get_cgn() ((int)_CGN)

#define CRTS_pen CRTS_array_tsize /* a count, unlike _PEN */
#define CRTS_row_size 8
#define CRTS_col_size 8
#define CRTS_array_trank ((int)_PEN)
#define CRTS_node_trank (_CGN * CRTS_array_tsize + _PEN)

/* In cluster order, the four cores of a 2x2 block have consecutive numbers. */
#define CRTS_spc_tid ((_PEN & 0x31) | (_PEN & 6) << 1 | (_PEN & 8) >> 2)
#define CRTS_spcn (CRTS_spc_tid >> 2)
#define CRTS_smng_get_spc_tid() CRTS_spc_tid
#define CRTS_smng_get_spcn() CRTS_spcn
int CRTS_smng_get_tid_from_spc(int);
int CRTS_smng_get_sldm_id(void);

#define CRTS_stime_cycle() swemu_cycles()
#define athread_stime_cycle() swemu_cycles()
#define RTC() swemu_cycles()
#define RPCC(variable) SWEMU_BLOCK((variable) = swemu_cycles())

int ordered_printf(const char *, ...);
int CRTS_sio_fwrite(char *, void *, unsigned long);

#else
#define CG_NUM 6
#define MAX_CORES 64
#define NR_SCORES 384
#ifndef PAGE_SIZE
#define PAGE_SIZE 8192
#endif

int athread_get_arrayid(void);
int current_array_id(void);
int athread_get_nodeid(void);

#define CRTS_time_cycle() swemu_cycles()
#define athread_time_cycle() swemu_cycles()
#define get_cycles() swemu_cycles()
#endif

#endif
