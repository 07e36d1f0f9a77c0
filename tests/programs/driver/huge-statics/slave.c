#include <slave.h>

#define BYTES (3L << 29)
extern char tentative[], zeroed[];
extern int small;

void touch(char *hidden)
{
    if (_MYID == 0) {
        tentative[BYTES - 1] = 1;
        zeroed[BYTES - 1] = 2;
        hidden[BYTES - 1] = 3;
        small = 4;
    }
}
