// Under profile every kind of block begins on a line, and keeps its allocator's promises.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>

static char *volatile block;

static long offset(void *pointer)
{
    block = static_cast<char *>(pointer);
    return reinterpret_cast<uintptr_t>(block) % 128;
}

int main()
{
    long offsets = 0, unclean = 0, lost = 0;
    for (size_t bytes = 128; bytes < 8 << 20; bytes = bytes * 3 + 1) {
        for (int again = 0; again < 3; again++) {
            offsets += offset(calloc(bytes, 1));
            unclean += bytes - std::count(block, block + bytes, 0);
            memset(block, 1, bytes);
            offsets += offset(realloc(block, 2 * bytes));
            lost += bytes - std::count(block, block + bytes, 1);
            free(block);
            offsets += offset(malloc(bytes));
            free(block);
            offsets += offset(new char[bytes]);
            delete[] block;
        }
    }
    printf("%ld %ld %ld\n", offsets, unclean, lost);

    volatile size_t huge = SIZE_MAX / 4;
    offset(calloc(huge, 8));
    puts(block ? "calloc overflows" : "calloc refuses");
    try {
        offset(new char[huge]);
    } catch (const std::bad_alloc &) {
        puts("new throws");
    }
}
