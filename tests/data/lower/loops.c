/* The first word of each name says which wait point its loops must get: spin, poll or none. */
#include <slave.h>

__thread_local volatile int reply;
__thread_local volatile unsigned long long_reply;
__thread_local int bare, limit, turns, global_i;
__thread_local double a[100], b[100];
volatile int flags[64];
struct node { struct node *next; } *list;
int elsewhere(void);

static int ready(volatile int *word) { return *word == 1; }

void spin_volatile(void) { while (reply != 2); }
void spin_long(int n) { while (long_reply != n); }
void spin_bare(void) { while (bare != 2); }
void spin_pointer(int *word) { while (!*word) {} }
void spin_less(void) { do {} while (reply < limit); }
void spin_break(void) { for (;;) { int seen = reply; if (seen == 3) break; } }
void spin_carried(void) { int seen = reply; while (seen != 1) seen = reply; }
void spin_goto(void) { again: if (reply != 1) goto again; }
void spin_two(void) { while (reply != 1 || long_reply != 1); }
void spin_helper(void) { while (!ready(&reply)); }
void spin_unused_count(void) { int n = 0; while (reply != 1) n++; }
int spin_counting(void) { int n = 0; while (reply != 1) n++; return n; }
int spin_bare_counting(void) { int n = 0; while (bare != 1) n++; return n; }
void spin_memb(void) { while (bare != 1) asm volatile("memb" ::: "memory"); }
void spin_status(void) { long empty; do asm("rcsr %0, 0x34" : "=r"(empty)); while (empty); }
void spin_asm_load(int *word, int ticket) { int now; do asm("ldw %0, 0(%1)" : "=r"(now) : "r"(word)); while (now != ticket); }
void spin_for_ever(void) { for (;;); }
void spin_all_flags(void) { int i, n; do for (i = n = 0; i < 64; i++) n += flags[i]; while (n < 64); }

void poll_backing_off(void) { int n = 0; while (reply != 1) if (++n % 100 == 0) elsewhere(); }
void poll_bare_storing(void) { while (bare != 1) turns++; }
int poll_time_limit(void) { int i; for (i = 0; i < 1000000; i++) if (reply) break; return i; }
void poll_each_flag(void) { int i = 0; while (i < 64) if (flags[i]) i++; }
void poll_lock(int *lock) { while (__sync_lock_test_and_set(lock, 1)); }
void poll_faaw(int *word) { long old; do asm volatile("faaw %0, 0(%1)" : "=r"(old) : "r"(word)); while (old & 1); }
void poll_other_file(void) { while (!elsewhere()); }
void poll_flag_variable(void) { int done = 0; while (!done) { turns++; if (reply == 1) done = 1; } }
void poll_clock(void) { unsigned long start = RTC(); while (RTC() - start < 1000); }

void none_counted(int n) { int i; for (i = 0; i < n; i++) a[i] += b[i]; }
void none_global_bound(void) { int i; for (i = 0; i < limit; i++) a[i] += b[i]; }
void none_global_counter(void) { for (global_i = 0; global_i < limit; global_i++) a[global_i] = 0; }
void none_volatile_counter(void) { volatile int i; for (i = 0; i < 100; i++) a[i] = 0; }
void none_volatile_operand(int n) { int i; for (i = 0; i < n; i++) a[i] += reply; }
void none_countdown(int n, double *p) { while (n--) *p++ = 1; }
void none_pointer_range(double *p, double *end) { for (; p < end; p += 4) *p = 1; }
void none_asm_loads(int n, long *p) { int i; long x; for (i = 0; i < n; i++) { asm("ldl %0, 0(%1)" : "=r"(x) : "r"(p + i)); turns += x; } }
int none_string(const char *s) { int n = 0; while (s[n] != ' ') n++; return n; }
int none_list(void) { int n = 0; struct node *p; for (p = list; p; p = p->next) n++; return n; }
double none_converging(double x) { while (x > 1e-9) x = x * x; return x; }
double none_volatile_tolerance(double x) { volatile double least = 1e-9; while (x > least) x = x * x; return x; }
void none_shrinking(void) { while (limit > 1) limit = limit & 1 ? 3 * limit + 1 : limit / 2; }
