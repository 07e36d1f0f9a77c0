/* Part of crts.h: the LDM heap, shared LDM, the data cache and the cross segment. */
#ifndef SWEMU_PRO_CRTS_MEMORY_H
#define SWEMU_PRO_CRTS_MEMORY_H

#define CRTS_MAX_LDM_SIZE (256 * 1024)
#define CRTS_CORSS_START_ADDR 0x780000000000UL /* the vendor's spelling */

/* clang-format off */
enum { CACHE_32KB, CACHE_128KB, CACHE_0KB = 3 };
enum { LDMS_4KB, LDMS_8KB, LDMS_16KB, LDMS_32KB, LDMS_64KB, LDMS_128KB, LDMS_0KB };
enum { LDMS_SINGLE, LDMS_DOUBLE, LDMS_QUAD, LDMS_ALL_CLUSTER = 4, LDMS_ALL_ROW };
/* clang-format on */

/* All of main memory is within every group's reach here, so the cross segment is the ordinary heap. */
void *_sw_xmalloc(size_t);
void _sw_xfree(void *);
void *cross_malloc(size_t);
void cross_free(void *);
int cross_init(size_t);

#ifdef __SWEMU_SLAVE__

/* ldm_free takes the size that the block was allocated with. */
void *ldm_malloc(size_t);
void ldm_free(void *, size_t);
void ldm_free_all(void);
void *ldm_malloc_max(size_t *);
uint32_t get_allocatable_size(void);
void *get_allocatable_addr(void);

#define CRTS_pldm_malloc ldm_malloc
#define CRTS_pldm_free ldm_free
#define CRTS_pldm_get_free_size get_allocatable_size
#define CRTS_get_free_addr get_allocatable_addr

/* Main memory is coherent here, so these only keep the compiler from moving an access across them. */
void flush_slave_cache(void);
void evict_slave_cache_cont(void *, void *);
void set_ptr_uncached(void **);
void set_ptr_cached(void **);

#define sw_slave_flushd(address) evict_slave_cache_cont((void *)(address), (char *)(address) + 1)
#define sw_slave_evictd sw_slave_flushd
#define sw_slave_write_hint(address) ((void)(address))
#define sw_slave_private_section0(start, end) ((void)(start), (void)(end))
#define sw_slave_private_section1 sw_slave_private_section0
#define sw_slave_private_section2 sw_slave_private_section0
#define sw_slave_private_section3 sw_slave_private_section0

/* Sizes are in KB. The job sets them, and a kernel can only confirm them. */
extern int _cache_size, _ldm_share_mode, _ldm_share_size, _ldm_share_size_3bit;
long get_slave_cache_size(void);
long get_slave_ldmshare_size(void);
int set_cache_size(int);
int set_ldm_mode_size(int, int);

#define CRTS_scache_get_size get_slave_cache_size

#define MEM_TO_LDM 0x90001000
#define LDM_TO_MEM 0x90002000
#define MEM_TO_CACHE MEM_TO_LDM
#define CACHE_TO_MEM LDM_TO_MEM

/* Where the part of a collective copy begins that the given core, counted from the caller, makes. */
size_t swemu_copy_share(const volatile void *, size_t, int);

/* These are plain copies, so that check and profile see them. */
#define CRTS_memcpy_sldm(to, from, bytes, direction)                         \
    __extension__({                                                          \
        char *__to = (char *)(to);                                           \
        const char *__from = (const char *)(from);                           \
        size_t __bytes = (size_t)(bytes);                                    \
        size_t __first = swemu_copy_share(__to, __bytes, 0);                 \
        size_t __end = swemu_copy_share(__to, __bytes, 1);                   \
        (void)(direction);                                                   \
        CRTS_ssync_sldm();                                                   \
        __builtin_memcpy(__to + __first, __from + __first, __end - __first); \
        CRTS_ssync_sldm();                                                   \
        0;                                                                   \
    })
#define CRTS_sldm_get(to, from, bytes)                                  \
    __extension__({                                                     \
        __builtin_memmove((void *)(to), (const void *)(from), (bytes)); \
        0;                                                              \
    })
#define CRTS_sldm_get_arrayshare CRTS_sldm_get
#define athread_memcpy_sldm CRTS_memcpy_sldm
#define athread_sldm_get CRTS_sldm_get

#endif

#endif
