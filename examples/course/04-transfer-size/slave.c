#include "data.h"
#include "transfer.h"

__thread_local double piece[1024];

static void add_one(int bytes)
{
    int me = athread_get_id(-1);
    int count = bytes / sizeof(double);
    for (int start = 0; start < COLUMNS; start += count) {
        FETCH(&input[me][start], piece, bytes);
        for (int i = 0; i < count; i++) {
            piece[i] += 1;
        }
        STORE(piece, &output[me][start], bytes);
    }
}

void by_32_bytes(void)
{
    add_one(32);
}

void by_256_bytes(void)
{
    add_one(256);
}

void by_8192_bytes(void)
{
    add_one(8192);
}
