/* Each of the 64 slave cores fetches one row of two matrices, divides, and sends the result back. */
#include "slave.h"
#include "shape.h"

extern double mass[ROWS][COLUMNS], volume[ROWS][COLUMNS], density[ROWS][COLUMNS];

__thread_local double mass_row[COLUMNS], volume_row[COLUMNS], density_row[COLUMNS];
__thread_local volatile unsigned long fetched, stored;

void divide_rows(void)
{
    int row = athread_get_id(-1);
    int i;

    /* A transfer returns at once, and adds 1 to its reply word when it has finished. */
    fetched = 0;
    athread_get(PE_MODE, mass[row], mass_row, sizeof mass_row, (void *)&fetched, 0, 0, 0);
    athread_get(PE_MODE, volume[row], volume_row, sizeof volume_row, (void *)&fetched, 0, 0, 0);
    while (fetched != 2) {
    }

    for (i = 0; i < COLUMNS; i++) {
        density_row[i] = mass_row[i] / volume_row[i];
    }

    stored = 0;
    athread_put(PE_MODE, density_row, density[row], sizeof density_row, (void *)&stored, 0, 0);
    while (stored != 1) {
    }
}
