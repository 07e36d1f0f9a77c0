/* Old code wraps, puns and reads what it never set, and the optimiser must not take advantage. */
#include <simd.h>
#include <slave.h>
#include <string.h>

struct packet {
    long count;
    double values[7];
};

__thread_local int bins[16];
__thread_local struct packet sent = {3, {1, 2, 4, 8}}, received;

int doublings(int value)
{
    int count = 0;
    for (; value > 0; value *= 2) {
        count++;
    }
    return count;
}

int hashed(int turns)
{
    int i, hash = 1;
    for (i = 0; i < turns; i++) {
        hash = hash * 1103515245 + 12345;
        bins[(hash < 0 ? ~hash : hash) % 16] += i;
    }
    return hash;
}

long high_words(double *numbers, int *words, int count)
{
    long sum = 0;
    int i;
    for (i = 0; i < count; i++) {
        numbers[i] = i + 1;
        sum += words[2 * i + 1] >> 20;
    }
    return sum;
}

long exponents(double *number, int *words, int count)
{
    long sum = 0;
    int i;
    for (i = 0; i < count; i++) {
        *number = i + 1;
        sum += words[1] >> 20;
    }
    return sum;
}

double copy_and_sum(struct packet *packet, doublev4 *to, doublev4 *from, int vectors)
{
    double sum = packet->count;
    int i;
    for (i = 0; i < vectors; i++) {
        to[i] = from[i];
    }
    for (i = 0; i < packet->count; i++) {
        sum += packet->values[i];
    }
    return sum;
}

double from_one(double *numbers, int count)
{
    double sum = 0;
    int i;
    numbers -= 1;
    for (i = 1; i <= count; i++) {
        sum += numbers[i];
    }
    return sum;
}

double never_set(int count)
{
    double sum, force[3];
    struct {
        double x, y;
    } point;
    int i;
    for (i = 0; i < count; i++) {
        sum += i;
        force[1] += i;
        point.y += i;
    }
    force[2] += count;
    point.x += count;
    return sum + force[1] + force[2] + point.x + point.y;
}

void kernel(long eight)
{
    /* Called through these, the functions know nothing of their arguments. */
    long (*volatile puns[])(double *, int *, int) = {high_words, exponents};
    double (*volatile copy)(struct packet *, doublev4 *, doublev4 *, int) = copy_and_sum;
    double numbers[8];
    if (_MYID != 0) {
        return;
    }
    printf("wrapping: %d %d\n", doublings(eight), hashed(eight));
    printf("puns: %ld", puns[1](numbers, (int *)numbers, eight));
    printf(" %ld", puns[0](numbers, (int *)numbers, eight));
    printf(" %g\n", copy(&received, (doublev4 *)&received, (doublev4 *)&sent, eight / 4));
    printf("constants: %d %u %d\n", (int)(0.75 * 4294967296.0), (unsigned)-2.0, (int)eight << 33);
    printf("shifts: %d %d %ld\n", (1 << 32) - 1, (-8 >> (40)) + 3, 1L << 40 >> 33);
    printf("from one: %g\n", from_one(numbers, eight));
    printf("never set: %g\n", never_set(eight));
}
