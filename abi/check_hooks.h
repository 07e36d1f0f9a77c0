/* The calls that sw5cc emits into the checked body of a function, for master and slaves alike. Most
 * accesses never reach a hook: the compiler emits an inline test of shadow memory, and calls the hook only if
 * that test fails. */
#ifndef SWEMU_ABI_CHECK_HOOKS_H
#define SWEMU_ABI_CHECK_HOOKS_H

#include <stddef.h>
#include <stdint.h>

/* Strings, each ending with NUL: the name of every slave function that has a checked body, and after an '@'
 * the name of every thread-local variable that the master's code takes from another file, as h2ldm does. */
#define SWEMU_CHECKED_SECTION "swemu_checked"
#define SWEMU_CHECKED_REMOTE '@'

/* Strings, each ending with NUL, that name the members of Fortran's common blocks: "BLOCK OFFSET MEMBER". */
#define SWEMU_MEMBERS_SECTION "swemu_members"

/* Follows a function's name in the symbol of its checked body. */
#define SWEMU_CHECKED_SUFFIX ".checked"

/* LDM's shadow memory is two arrays, called planes, each with a byte for every word of the 4 GB that hold
 * the slots. Each LDM object has a tag, from 1 to 254. The first plane holds the tag where an access needs no
 * further check, and 0 elsewhere. The second holds the complement of the tag wherever the object lies, and 0
 * elsewhere. So a slave skips the hook if the first plane at the address equals the complement of the second
 * at the base. */
enum {
    SWEMU_SHADOW_WORD_SHIFT = 2,
    /* Planes that lay a power of two apart would compete for the same places in the host's caches. */
    SWEMU_SHADOW_PLANE_BYTES = (1 << 30) + 0x35540,
    SWEMU_ACCESS_TAG_SHIFT = 8,
    SWEMU_DIGEST_FACTOR = 1000003,
};

enum swemu_access_flags {
    SWEMU_ACCESS_VOLATILE = 1,
    SWEMU_ACCESS_ATOMIC = 2,
    SWEMU_ACCESS_EXACT = 4,    /* the base is a variable, not a pointer of unknown origin */
    SWEMU_ACCESS_ELEMENT = 8,  /* the base is an array of what is accessed */
    SWEMU_ACCESS_COPY = 16,    /* a load that nothing is computed from, or the store of a loaded value */
    SWEMU_ACCESS_ALIGNED = 32, /* its address must be a multiple of its size */
    SWEMU_ACCESS_WAIT = 64,    /* the value ends a loop that only another thread can end */
    SWEMU_ACCESS_BARE = 128,   /* ...and nothing makes an optimiser load it more than once */
    SWEMU_ACCESS_TAG = 0xff00, /* what tag the base had when the program took it; 255 if none */
    SWEMU_ACCESS_UNOPTIMISED = 0x10000, /* a bare wait, in a file that the machine would not optimise */
    SWEMU_ACCESS_SPIN = 0x20000,        /* a bare wait, in a loop that counts nothing either */
    SWEMU_ACCESS_GLOBAL = 0x40000,      /* the base is a variable in main memory */
    SWEMU_ACCESS_RING = 0xff00000,      /* the ring of its window, or 0 if the runtime is to choose */
};

enum swemu_freeing {
    SWEMU_FREED_AT_ONCE,
    SWEMU_FREED_BY_FREE,
    SWEMU_FREED_BY_DELETE,
};

/* Each load and store of a slave that may reach main memory has a window, all zeros at first: see
 * check/race/window.h. The number of an element is its address, rotated right by the logarithm of its size.
 * An access to an element in the window needs no hook, and only stores 1 in that element's mark. */
struct swemu_window {
    uint64_t first; /* element */
    uint64_t count; /* 0 while it is closed */
    /* The runtime's own: */
    int32_t misses; /* below 0 while it pays for its last move */
    uint16_t generation;
    uint16_t ring : 12;
    uint16_t growth : 4;
};

/* A window's marks are in a ring, which the low bits of an element's number index. Ring r begins r * STRIDE
 * bytes before the shadow memory. Code that sets marks in line chooses its ring itself, since a store is much
 * slower if its address must first be loaded. */
enum {
    SWEMU_RING_MARKS = 1 << 21,
    SWEMU_RING_STRIDE = SWEMU_RING_MARKS + 0x540,
    SWEMU_INLINE_RINGS = 255, /* numbered from 1 */
    SWEMU_ACCESS_RING_SHIFT = 20,
};

#pragma GCC visibility push(default)

extern uint8_t *swemu_check_shadow;
extern uintptr_t swemu_check_high; /* the upper 32 bits of the addresses that it covers */

/* The master skips the hook for an address at or above this one. */
extern _Thread_local uintptr_t swemu_check_watch;

/* `base` is the pointer that the address was derived from, or NULL. These come before the access. `value`
 * is what is stored. For a vector it is a digest of the 64-bit lanes, ((l0 * F + l1) * F + l2) * F + l3; and
 * with SWEMU_ACCESS_COPY, the address that the bytes come from.
 *
 * `expression` is NULL, or names the access: "p->r" as it stands, or a variable and the steps from its start,
 * as in "cells[16].r+8;". There [16] is a subscript of elements of 16 bytes, and +8; a member's offset.
 *
 * `window` is NULL unless the access is a slave's, has a power of two of bytes, and is neither volatile nor
 * atomic.
 *
 * They return 0, except after an overrun. A slave's load or store then adds the result to its address, and
 * its fill or copy moves nothing. */
ptrdiff_t swemu_check_load(const char *address, const char *base, size_t bytes, unsigned flags,
                           const char *expression, struct swemu_window *window);
ptrdiff_t swemu_check_store(const char *address, const char *base, size_t bytes, unsigned flags,
                            uint64_t value, const char *expression, struct swemu_window *window);
ptrdiff_t swemu_check_fill(const char *address, const char *base, size_t bytes, unsigned flags, int value);
ptrdiff_t swemu_check_copy(const char *address, const char *base, size_t bytes, unsigned flags,
                           const char *source, const char *source_base);

/* Whether a loop needs no hook for the bytes from `low` up to `high`. The low byte of `pattern` is the tag of
 * their base. With `reads_end`, the loop only reads them, and is sure to read the last. */
size_t swemu_check_is_clean(const char *low, const char *high, uint64_t pattern, size_t reads_end);

/* Comes after a load that may be polling a flag or a reply word. `enough` is the least value that would
 * end the wait, or INT64_MAX if that is not known. */
void swemu_check_poll(const char *address, const char *base, size_t bytes, unsigned flags, int64_t enough);

/* The program computes with a local that has no address and has never been set. */
struct swemu_variable;
void swemu_check_unset(const struct swemu_variable *variable);

/* A local descriptor is issued, and one of its fields has never been set. */
void swemu_check_unset_field(const struct swemu_variable *descriptor, const char *field);

void swemu_check_exit(int status);

/* The master's locals whose addresses escape. The first two return the mark that ends all later ones. */
size_t swemu_check_local_begins(const char *address, size_t bytes, const struct swemu_variable *variable);
size_t swemu_check_locals_mark(void);
void swemu_check_locals_end(size_t mark);

/* The master is about to spawn, or with 0 to join. */
void swemu_check_spawns(size_t begins);

/* A derived pointer is stored, passed or returned. */
void swemu_check_escape(const char *pointer, const char *base);

/* The next transfer has an address that was derived from this base. */
void swemu_check_origin(const char *address, const char *base, size_t unused, unsigned flags);

/* A function of another file is about to be called: once for each pointer argument, or else with NULL. A NULL
 * function is one of the compiler's own. */
void swemu_check_call(const void *function, const char *argument);

void swemu_check_allocated(const char *block, size_t bytes);

/* Returns 1 if the checker keeps the block, and will call `release` on it later. */
size_t swemu_check_freed(const char *block, enum swemu_freeing how, void (*release)(void *));

enum swemu_thread_act {
    SWEMU_THREAD_CREATES,
    SWEMU_THREAD_JOINS,
    SWEMU_THREAD_SYNCHRONISES, /* a lock, a barrier, an atomic or a volatile access, and so on */
};

/* A master's thread is about to do what may synchronise it with another: an enum swemu_thread_act. */
void swemu_check_thread(long act);

#pragma GCC visibility pop

#endif
