/* Data that C and assembly share, in main memory and in LDM. */
#include <slave.h>

extern const struct {
    char bytes[4];
    short halves[2];
    int words[2];
    long size;
    float single;
    double wide;
    char text[8];
    long *pointer;
} constants;
extern long shared[4];
extern __thread_local long own;
long merged;
long from_c = 500;
__thread_local long own_from_c;
long gather(void), chosen(void);

void kernel(void)
{
    long sum;
    own += _MYID;
    own_from_c = 1000 * _MYID;
    sum = gather();
    athread_syn(ARRAY_SCOPE, 0xffff);
    if (_MYID != 9)
        return;
    printf("%d %d %c %d, %d %d, %d %d, %ld\n", constants.bytes[0], constants.bytes[1], constants.bytes[2],
           constants.bytes[3], constants.halves[0], constants.halves[1], constants.words[0],
           constants.words[1], constants.size);
    printf("%g %g %s %d\n", constants.single, constants.wide, constants.text,
           constants.pointer == &shared[2]);
    printf("sum %ld, own %ld, merged %ld, chosen %ld\n", sum, own, merged, chosen());
}
