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
#define __thread_kernel(name) SWEMU_STORAGE("ldm." name)
#ifdef __SWEMU_SLAVE__
#define __thread SWEMU_STORAGE("private")
#endif
#define __thread_mix __thread

#else /* another compiler, whose output swemu does not rewrite */

#define __thread_local __thread __attribute__((__section__("swemu_ldm")))
#define __thread_local_fix __thread_local
#define __thread_kernel(name) __thread_local
#define __thread_mix __thread

#endif

#endif
