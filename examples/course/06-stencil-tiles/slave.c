#include "data.h"
#include "transfer.h"

#define POINTS 1024 /* of a tile, whatever its shape */

__thread_local double tile[2 * POINTS], result[POINTS];

static void sweep(int width)
{
    int height = POINTS / width;
    int pitch = width + 2;
    for (int number = athread_get_id(-1); number < SIZE * SIZE / POINTS; number += 64) {
        int top = number / (SIZE / width) * height;
        int left = number % (SIZE / width) * width;
        /* One transfer brings the tile and its border: each of its rows is a block. */
        FETCH_BLOCKS(&grid[top][left], tile, (height + 2) * pitch * 8, pitch * 8, (SIZE - width) * 8);
        for (int y = 0; y < height; y++) {
            const double *at = &tile[(y + 1) * pitch + 1];
            for (int x = 0; x < width; x++) {
                result[y * width + x] = (at[x - pitch] + at[x + pitch] + at[x - 1] + at[x + 1]) * 0.25;
            }
        }
        STORE_BLOCKS(result, &smooth[top][left], sizeof result, width * 8, (SIZE - width) * 8);
    }
}

void tall_tiles(void)
{
    sweep(4);
}

void square_tiles(void)
{
    sweep(32);
}

void wide_tiles(void)
{
    sweep(128);
}
