extern long plain[], results[];
extern int _MYID;
long *starts_in_ldm = plain;
__thread_kernel("right") long right[6000];

long read_plainly(void) { return plain[1] + starts_in_ldm[1]; }
void read_right(void) { results[_MYID] = right[4000]; }
