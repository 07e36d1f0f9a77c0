/* Part of crts.h: barriers, locks, atomics, collectives and signals. */
#ifndef SWEMU_PRO_CRTS_SYNC_H
#define SWEMU_PRO_CRTS_SYNC_H

#define SIG_CUSTOM 45

#ifdef __SWEMU_SLAVE__

/* ---- Barriers. An "spe" is a slave core, and an "spc" a 2x2 cluster of them. ---- */

enum {
    ROW_SCOPE,
    COL_SCOPE,
    ARRAY_SCOPE,
    PP_SCOPE
};

int athread_syn(int, int);
int swemu_sync_scope(int, int);
#define athread_ssync swemu_sync_scope

int CRTS_ssync_array(void);
int CRTS_ssync_row(void);
int CRTS_ssync_8spe(void);
int CRTS_ssync_col(void);
int CRTS_ssync_col_left(void);
int CRTS_ssync_col_right(void);
int CRTS_ssync_2spe(void);
int CRTS_ssync_4spe(void);
int CRTS_ssync_1spc(void);
int CRTS_ssync_2spc(void);
int CRTS_ssync_16spe(void);
int CRTS_ssync_4spc(void);
int CRTS_ssync_32spe(void);
int CRTS_ssync_8spc(void);
int CRTS_ssync_sldm(void);
int CRTS_ssync_node(void);
int CRTS_ssync_peer(int);

void swemu_sync_master(void);
#define CRTS_ssync_master_array() SWEMU_BLOCK(swemu_sync_master())
#define CRTS_ssync_master_spe() SWEMU_BLOCK(swemu_sync_master())
#define CRTS_ssync_master_array_share() SWEMU_BLOCK(swemu_sync_master())
#define CRTS_ssync_master_spe_share() SWEMU_BLOCK(swemu_sync_master())

#define athread_ssync_array CRTS_ssync_array
#define athread_ssync_row CRTS_ssync_row
#define athread_ssync_8spe CRTS_ssync_8spe
#define athread_ssync_col CRTS_ssync_col
#define athread_ssync_col_left CRTS_ssync_col_left
#define athread_ssync_col_right CRTS_ssync_col_right
#define athread_ssync_2spe CRTS_ssync_2spe
#define athread_ssync_4spe CRTS_ssync_4spe
#define athread_ssync_1spc CRTS_ssync_1spc
#define athread_ssync_2spc CRTS_ssync_2spc
#define athread_ssync_16spe CRTS_ssync_16spe
#define athread_ssync_4spc CRTS_ssync_4spc
#define athread_ssync_32spe CRTS_ssync_32spe
#define athread_ssync_8spc CRTS_ssync_8spc
#define athread_ssync_sldm CRTS_ssync_sldm
#define athread_ssync_node CRTS_ssync_node
#define athread_ssync_peer CRTS_ssync_peer
#define athread_ssync_master_array CRTS_ssync_master_array
#define athread_ssync_master_spe CRTS_ssync_master_spe
#define athread_ssync_master_array_share CRTS_ssync_master_array_share
#define athread_ssync_master_spe_share CRTS_ssync_master_spe_share

/* ---- Locks ---- */

int CRTS_smutex_lock_array(void), CRTS_smutex_unlock_array(void);
int CRTS_smutex_lock_row(void), CRTS_smutex_unlock_row(void);
int CRTS_smutex_lock_8spe(void), CRTS_smutex_unlock_8spe(void);
int CRTS_smutex_lock_col(void), CRTS_smutex_unlock_col(void);
int CRTS_smutex_lock_2spe(void), CRTS_smutex_unlock_2spe(void);
int CRTS_smutex_lock_1spc(void), CRTS_smutex_unlock_1spc(void);
int CRTS_smutex_lock_2spc(void), CRTS_smutex_unlock_2spc(void);
int CRTS_smutex_lock_16spe(void), CRTS_smutex_unlock_16spe(void);
int CRTS_smutex_lock_4spc(void), CRTS_smutex_unlock_4spc(void);
int CRTS_smutex_lock_32spe(void), CRTS_smutex_unlock_32spe(void);
int CRTS_smutex_lock_8spc(void), CRTS_smutex_unlock_8spc(void);
int CRTS_smutex_lock_node(void), CRTS_smutex_unlock_node(void);
int CRTS_smutex_lock_master_array(void), CRTS_smutex_unlock_master_array(void);
void CRTS_smutex_lock_node_all(void), CRTS_smutex_unlock_node_all(void);

/* Numbered locks. The call to init returns the number. */
int CRTS_smutex_init_array_custom(void), CRTS_smutex_free_array_custom(int);
int CRTS_smutex_lock_array_custom(int), CRTS_smutex_unlock_array_custom(int);
int CRTS_smutex_init_2spe_custom(void), CRTS_smutex_free_2spe_custom(int);
int CRTS_smutex_lock_2spe_custom(int), CRTS_smutex_unlock_2spe_custom(int);
int CRTS_smutex_init_1spc_custom(void), CRTS_smutex_free_1spc_custom(int);
int CRTS_smutex_lock_1spc_custom(int), CRTS_smutex_unlock_1spc_custom(int);
int CRTS_smutex_init_16spe_custom(void), CRTS_smutex_free_16spe_custom(int);
int CRTS_smutex_lock_16spe_custom(int), CRTS_smutex_unlock_16spe_custom(int);
int CRTS_smutex_init_32spe_custom(void), CRTS_smutex_free_32spe_custom(int);
int CRTS_smutex_lock_32spe_custom(int), CRTS_smutex_unlock_32spe_custom(int);

/* A lock in a long of the program's, which is 0 while it is free. */
int swemu_lock_word(void *), swemu_unlock_word(void *);
#define athread_lock(word) swemu_lock_word((void *)(word))
#define athread_unlock(word) swemu_unlock_word((void *)(word))
#define lock_long athread_lock
#define unlock_long athread_unlock
#define CRTS_smutex_lock_custom athread_lock
#define CRTS_smutex_unlock_custom athread_unlock

/* ---- Atomics ---- */

int64_t swemu_fetch_add(volatile void *, int, int64_t);
#define atomic_inc1_w(word) ((int)swemu_fetch_add(word, 4, 1))
#define atomic_inc1_l(word) ((long)swemu_fetch_add(word, 8, 1))
#define _crts_faa_long atomic_inc1_l
#define updt_addw(amount, word) SWEMU_BLOCK((void)swemu_fetch_add(word, 4, amount))
#define updt_subw(amount, word) SWEMU_BLOCK((void)swemu_fetch_add(word, 4, -(int64_t)(amount)))

/* ---- Collectives, which all 64 cores call ---- */

enum {
    CRTS_int,
    CRTS_uint,
    CRTS_long,
    CRTS_ulong,
    CRTS_float,
    CRTS_double,
    CRTS_intv8,
    CRTS_uintv8,
    CRTS_int256,
    CRTS_uint256,
    CRTS_floatv4,
    CRTS_doublev4,
    CRTS_intv16,
    CRTS_uintv16,
    CRTS_int512,
    CRTS_uint512,
    CRTS_floatv8,
    CRTS_doublev8
};
#define athread_int CRTS_int
#define athread_uint CRTS_uint
#define athread_long CRTS_long
#define athread_ulong CRTS_ulong
#define athread_float CRTS_float
#define athread_double CRTS_double
#define athread_intv8 CRTS_intv8
#define athread_uintv8 CRTS_uintv8
#define athread_int256 CRTS_int256
#define athread_uint256 CRTS_uint256
#define athread_floatv4 CRTS_floatv4
#define athread_doublev4 CRTS_doublev4
#define athread_intv16 CRTS_intv16
#define athread_uintv16 CRTS_uintv16
#define athread_int512 CRTS_int512
#define athread_uint512 CRTS_uint512
#define athread_floatv8 CRTS_floatv8
#define athread_doublev8 CRTS_doublev8

enum {
    OP_add = 1,
    OP_and,
    OP_or,
    OP_xor,
    OP_eqv,
    OP_min,
    OP_max
};

/* (source, destination, items, type, operation, scratch, items of scratch) */
int CRTS_scoll_redurt(void *, void *, int, int, int, void *, int);
/* (source, destination, bytes for each core) */
int CRTS_scoll_alltoall(void *, void *, int);
/* (data, bytes for each core, scratch, items of scratch) */
void CRTS_scoll_alltoall_inplace(void *, int, void *, int);

#define athread_redurt CRTS_scoll_redurt
#define athread_alltoall CRTS_scoll_alltoall
#define athread_alltoall_inplace CRTS_scoll_alltoall_inplace

/* ---- Signals. <signal.h> hides the union under -std=c99. ---- */

union sigval;
int CRTS_ssig_host(void *);
int CRTS_ssig_queue(int, int, union sigval);

/* ---- Tables with an entry for each lane, whose layout is unknown ---- */

long swemu_lane_table(int, ...)
    __attribute__((__unavailable__("swemu has no per-lane tables (CRTS_ptab_*)")));
#define CRTS_get_ptab_addr swemu_lane_table
#define CRTS_ptab_lookup swemu_lane_table
#define CRTS_ptab_write swemu_lane_table
#define CRTS_ptab_cpy swemu_lane_table
#define CRTS_ptab_cpy16 swemu_lane_table

#else

/* ---- The master's barriers. A mask has a bit for each core group of the chip. ---- */

int CRTS_sync_master_array(void);
int CRTS_sync_master_spe(int);
int CRTS_sync_master_array_share(int);
int CRTS_sync_master_spe_share(int, int);
int CRTS_sync_node(void);

#define athread_sync_master_array CRTS_sync_master_array
#define athread_sync_master_spe CRTS_sync_master_spe
#define athread_sync_master_array_share CRTS_sync_master_array_share
#define athread_sync_master_spe_share CRTS_sync_master_spe_share
#define athread_sync_node CRTS_sync_node

/* ---- The master's locks. A try returns 0 if it has taken the lock. ---- */

int CRTS_mutex_lock(volatile int64_t *), CRTS_mutex_unlock(volatile int64_t *);
int CRTS_mutex_trylock(volatile int64_t *);
int CRTS_mutex_lock_node(void), CRTS_mutex_unlock_node(void);
int CRTS_mutex_trylock_node(void);
int CRTS_mutex_lock_node_all(void), CRTS_mutex_unlock_node_all(void);
int CRTS_mutex_lock_master_array(void), CRTS_mutex_unlock_master_array(void);

#define athread_mutex_lock CRTS_mutex_lock
#define athread_mutex_trylock CRTS_mutex_trylock
#define athread_mutex_unlock CRTS_mutex_unlock
#define athread_mutex_lock_node CRTS_mutex_lock_node
#define athread_mutex_trylock_node CRTS_mutex_trylock_node
#define athread_mutex_unlock_node CRTS_mutex_unlock_node
#define athread_mutex_lock_node_all CRTS_mutex_lock_node_all
#define athread_mutex_unlock_node_all CRTS_mutex_unlock_node_all
#define athread_mutex_lock_master_array CRTS_mutex_lock_master_array
#define athread_mutex_unlock_master_array CRTS_mutex_unlock_master_array

/* Sets the function that is given the pointer of a slave's CRTS_ssig_host. */
int CRTS_sig_user_init(void *(*)(void *));
#endif

#endif
