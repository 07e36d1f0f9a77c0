/* A first program for the SW26010-Pro. The slaves smooth a ring of points, and the master does it again
 * alone. */
#include "smooth.h"
#include <crts.h>
#include <stdio.h>
#include <string.h>

extern void SLAVE_FUN(smooth)(struct smoothing *);

static double points[POINTS], serial[POINTS], before[POINTS];

int main(void)
{
    struct smoothing job = {points, 10};
    for (int i = 0; i < POINTS; i++) {
        points[i] = serial[i] = i % 1000;
    }

    CRTS_init();
    athread_spawn(smooth, &job);
    athread_join();
    athread_halt();

    for (int step = 0; step < job.steps; step++) {
        memcpy(before, serial, sizeof before);
        for (int i = 0; i < POINTS; i++) {
            serial[i] = (before[(i + POINTS - 1) % POINTS] + before[(i + 1) % POINTS]) * 0.5;
        }
    }
    int wrong = 0;
    for (int i = 0; i < POINTS; i++) {
        wrong += points[i] != serial[i];
    }
    printf("after %d steps, the master has %.3f at point 0, and the slaves %.3f\n", job.steps, serial[0],
           points[0]);
    puts(wrong ? "the results DIFFER" : "the results agree");
    return wrong != 0;
}
