/* The storage keywords, which sw5cc puts before every source file. As on the machine they are section
 * attributes, so they may stand wherever an attribute may; the compiler then makes the variables per-core. */
#ifndef SWEMU_PRELUDE_H
#define SWEMU_PRELUDE_H

/* ccache's direct mode cannot see SWEMU_ARCH and SWEMU_FMA. It is not used for a source that includes the
 * word
 * __TIME__, which is why that word stands here. */

#if defined(__ASSEMBLER__)

#elif defined(__SWEMU__) && defined(__clang__)

/* Each use names a section of its own, because constants and variables may not share one. */
#define SWEMU_QUOTE_(text) #text
#define SWEMU_QUOTE(text) SWEMU_QUOTE_(text)
#define SWEMU_STORAGE(kind) __attribute__((__section__("swemu." SWEMU_QUOTE(__COUNTER__) "." kind)))

#define __thread_local SWEMU_STORAGE("ldm")
#define __thread_local_fix SWEMU_STORAGE("fix")
#define __thread_kernel(...) SWEMU_STORAGE("ldm." #__VA_ARGS__)
#define __thread_local_share SWEMU_STORAGE("shared")
#if defined(__SWEMU_SLAVE__) && !defined(__SWEMU_PRO__)
#define __thread SWEMU_STORAGE("private")
#endif
#define __thread_mix __thread

#else /* another compiler, whose output swemu does not rewrite */

#define __thread_local __thread __attribute__((__section__("swemu_ldm")))
#define __thread_local_fix __thread_local
#define __thread_kernel(...) __thread_local
#define __thread_local_share __attribute__((__section__("swemu_ldm_share")))
#define __thread_mix __thread

#endif

#ifndef __ASSEMBLER__

/* The SW26010-Pro's other keywords. Main memory is coherent here, and has one segment. */
#define __ldm __thread_local
#define __ldm_fix __thread_local_fix
#define __ldm_kernel __thread_kernel
#if defined(__SWEMU_PRO__) && defined(__clang__)
#define __uncached __attribute__((__annotate__("swemu_uncached"))) /* for swemu check */
#pragma clang diagnostic ignored "-Wignored-attributes"            /* it may stand in a cast */
#else
#define __uncached
#endif
#define __atomic __uncached
#define __cross

/* Its C library declares these. */
#ifdef __SWEMU_PRO__
#ifdef __cplusplus
extern "C" {
#endif
void *libc_aligned_malloc(__SIZE_TYPE__);
void libc_aligned_free(void *);
void *libc_uncached_malloc(__SIZE_TYPE__);
void libc_uncached_free(void *);
void *_sw_xmalloc(__SIZE_TYPE__);
#ifdef __cplusplus
}
#endif
#endif

#endif

#endif
