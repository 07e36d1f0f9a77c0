/* An LDM address in a static initialiser means each core's own variable. */
#include <slave.h>

struct view {
    char tag;
    int *own;
    int *shared;
    int (*function)(void);
};

extern int shared, right[64];

static int identity(void)
{
    return _MYID;
}

__thread_local int buffers[2][8];
__thread_local int *pointer = &buffers[1][3];
__thread_local int *const halves[2] = {buffers[0], buffers[1]};
__thread_local int **indirect = &pointer;
__thread_local struct view view = {'v', buffers[1], &shared, identity};
__thread_local long as_number = (long)&buffers[1][3];
__thread_local int *of_the_library = &_MYID;
__thread int *in_private_memory = buffers[1];
static int *in_shared_memory = buffers[1];

void kernel(void)
{
    static __thread_local int *in_function = buffers[1] + 3;
    int *automatic[] = {buffers[0], buffers[1], &shared};
    int own = 100 + _MYID;
    buffers[1][3] = own;
    athread_syn(ARRAY_SCOPE, 0xffff);
    right[_MYID] = (**indirect == own) + (halves[1][3] == own) + (*(int *)as_number == own) +
                   (view.tag == 'v' && view.own[3] == own && *view.shared == 11 && view.function() == _MYID) +
                   (*of_the_library == _MYID) + (in_private_memory[3] == own) + (in_shared_memory[3] == own) +
                   (*in_function == own) + (automatic[1 + own / 1000][3] == own);
}
