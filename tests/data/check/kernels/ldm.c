#include "cases.h"

#include <stdarg.h>

#ifdef __SWEMU_SLAVE__
__thread_local double before[N];
__thread_local double in[N];
__thread_local double after[N];
__thread_local int histogram[64];
__thread_local double *kept;

KERNEL(load_past_static)
{
    FETCH(a[ID], before, ROW);
    FETCH(a[ID], in, ROW);
    FETCH(a[ID], after, ROW);
    EACH(i, N - MENDED) after[i] = in[i + 1] - in[i]; // error ldm-out-of-bounds in[256]
}

KERNEL(load_before_local)
{
    double tile[N]; // note
    FETCH(a[ID], tile, ROW);
    for (int i = MENDED; i < N; i++) in[i] = tile[i] + tile[i - 1]; // error ldm-out-of-bounds tile[-1]
}

KERNEL(store_far_into_neighbour)
{
    EACH(i, N) before[i] = in[i] = after[i] = 0;
    in[MENDED ? 40 : job->n + 40] = 1; // error ldm-out-of-bounds in[296]
}

static inline __attribute__((always_inline)) void clear(double *row, int index)
{
    row[index] = 0; // error ldm-out-of-bounds in[
}

KERNEL(inlined_helper_past_array)
{
    clear(in, job->n - MENDED); // note
}

static void scale(double *row, int count)
{
    for (double *end = row + count; row < end; row++) *row = 1; // error ldm-out-of-bounds ldm_malloc
}

KERNEL(helper_past_block)
{
    double *row = ldm_malloc(ROW); // note
    double *next = ldm_malloc(ROW);
    scale(next, N);
    scale(row, N + !MENDED); // note
    ldm_free(next, ROW);
    ldm_free(row, ROW);
}

KERNEL(past_odd_size)
{
    char name[7];
    EACH(i, 8 - MENDED) name[i] = 'a' + i; // error ldm-out-of-bounds name[7]
    counts[ID] = name[ID % 7];
}

KERNEL(past_variable_length_array)
{
    double row[job->n / 8];
    EACH(i, job->n / 8 + !MENDED) row[i] = i; // error ldm-out-of-bounds row
    STORE(row, b[ID], sizeof row);
}

KERNEL(vector_past_end)
{
    double row[MENDED ? 32 : 30];
    doublev4 one = 1;
    for (int i = 0; i < 30; i += 4) simd_store(one, row + i); // error ldm-out-of-bounds row
}

KERNEL(memcpy_past_end)
{
    double row[16];
    FETCH(a[ID], in, ROW);
    memcpy(row, in, (MENDED ? 16 : job->n / 15) * sizeof *row); // error ldm-out-of-bounds row
}

static double sum_from_one(const double *x, int count)
{
    double sum = 0;
    for (int i = 1; i <= count; i++) sum += x[i];
    return sum;
}

static double sum_backwards(const double *end, int count)
{
    double sum = 0;
    while (count--) sum += *--end;
    return sum;
}

/* Pointers may leave an array as long as accesses do not. */
KERNEL(offset_pointers)
{
    FETCH(a[ID], in, ROW);
    double *global_index = in - ID * N;
    kept = in - 100;
    char raw[96];
    double *aligned = (double *)(((long)raw + 31) & ~31L);
    EACH(i, 8) aligned[i] = global_index[ID * N + i] + kept[100 + i];
    b[ID][0] = sum_from_one(in - 1, N) + sum_backwards(in + N, N) + sum_backwards(aligned + 8, 8);
}

KERNEL(swapped_buffers)
{
    double first[8] = {0}, second[8] = {0}, *old = first, *new = second;
    EACH(step, 5) {
        EACH(i, 8) new[i] = old[7 - i] + 1;
        double *spare = old;
        old = new;
        new = spare;
    }
    b[ID][0] = old[0];
}

KERNEL(get_past_buffer)
{
    static __thread_local float row[N]; // note
    FETCH(a[ID], row, N * (MENDED ? sizeof(float) : sizeof(float) + 1)); // error dma-out-of-bounds row
}

KERNEL(get_past_global)
{
    int last = ID == CORES - 1;
    FETCH(&a[ID][2], in, MENDED && last ? ROW - 16 : ROW); // error dma-out-of-bounds 16 bytes past the end of a
}

KERNEL(halo_before_block)
{
    FETCH(job->a + ID * N - (MENDED && ID == 0 ? 0 : 1), in, ROW); // error dma-out-of-bounds 8 bytes before
}

KERNEL(row_beyond_block)
{
    if (ID < CORES - MENDED) FETCH(job->a + (ID + 1) * N + 16, in, 64); // error dma-out-of-bounds past the end
}

KERNEL(stride_taken_for_pitch)
{
    volatile int reply = 0;
    athread_get(PE_MODE, &a[0][ID * 4], in, CORES * 8, &reply, 0, MENDED ? ROW - 8 : ROW, 8); // error dma-out-of-bounds a
    WAIT(reply, 1);
}

KERNEL(use_after_free)
{
    double *row = ldm_malloc(ROW); // note
    FETCH(a[ID], row, ROW);
    if (!MENDED) ldm_free(row, ROW); // note
    b[ID][0] = row[0] + 1; // error ldm-use-after-free ldm_malloc
    if (MENDED) ldm_free(row, ROW);
}

KERNEL(use_after_reuse)
{
    double *row = ldm_malloc(ROW);
    FETCH(a[ID], row, ROW);
    if (!MENDED) ldm_free(row, ROW); // note
    double *other = ldm_malloc(ROW);
    FETCH(b[ID], other, ROW);
    STORE(row, b[ID], ROW); // error ldm-use-after-free put from
    ldm_free(other, ROW);
    if (MENDED) ldm_free(row, ROW);
}

KERNEL(leak)
{
    double *row = ldm_malloc(ROW); // error ldm-leak 2 blocks
    FETCH(a[ID], row, ROW);
    if (MENDED) ldm_free(row, ROW);
}

KERNEL(kept_between_spawns)
{
    if (!kept) {
        kept = ldm_malloc(ROW);
        FETCH(a[ID], kept, ROW);
    }
    b[ID][0] += kept[1];
}

KERNEL(blocks_in_turn)
{
    EACH(round, 300) {
        kept = ldm_malloc(64 + round % 3 * 32);
        EACH(i, 8) kept[i] = i;
        b[ID][0] += kept[7];
        ldm_free(kept, 64 + round % 3 * 32);
    }
}

KERNEL(accumulator_unwritten)
{
    double sums[4]; // note
    FETCH(a[ID], in, ROW);
    EACH(i, MENDED ? 4 : 3) sums[i] = 0;
    EACH(i, N) sums[i % 4] += in[i]; // error ldm-unwritten sums[3]
    STORE(sums, b[ID], sizeof sums);
}

KERNEL(get_too_short)
{
    FETCH(a[ID], in, MENDED ? ROW : N);
    EACH(i, N) after[i] = 2 * in[i]; // error ldm-unwritten in[32]
}

KERNEL(vector_tail)
{
    double points[8][3];
    doublev4 x, sum = 0;
    FETCH(a[ID], points, (MENDED ? 8 : 5) * sizeof *points);
    EACH(i, 6) sum += simd_load(x, &points[0][4 * i]); // warning ldm-unwritten byte 128 of points
    b[ID][0] = sum;
}

KERNEL(block_unwritten)
{
    doublev4 *sums = ldm_malloc(64);
    if (MENDED) memset(sums, 0, 64);
    sums[1] += 1; // error ldm-unwritten ldm_malloc
    ldm_free(sums, 64);
}

KERNEL(unwritten_through_a_copy)
{
    double first[16], second[16];
    FETCH(a[ID], first, MENDED ? 128 : 64);
    EACH(i, 16) second[i] = first[15 - i];
    b[ID][0] = second[0] + 1; // error ldm-unwritten second[0]
}

KERNEL(unwritten_stored_directly)
{
    double row[16]; // note
    FETCH(a[ID], row, MENDED ? 128 : 64);
    EACH(i, 16) b[ID][i] = row[i]; // warning ldm-unwritten-put byte 64 of row
}

KERNEL(static_zeros)
{
    if (MENDED) memset(histogram, 0, sizeof histogram);
    histogram[ID]++; // warning ldm-unwritten histogram
}

KERNEL(put_unwritten)
{
    double row[16]; // note
    EACH(i, MENDED ? 16 : 13) row[i] = i;
    STORE(row, b[ID], sizeof row); // warning ldm-unwritten-put 24 bytes
}

struct padded {
    char kind;
    double value;
    unsigned low : 3, high : 9;
};

struct range {
    long first, last;
};

static long first_of(struct range range)
{
    return range.first;
}

static void set_first(struct range *range)
{
    range->first = ID;
}

KERNEL(half_set_argument)
{
    struct range range;
    set_first(&range);
    counts[ID] = first_of(range);
}

KERNEL(padding_and_library_calls)
{
    struct padded one, many[4];
    char text[32];
    int number;
    one.kind = 1;
    one.value = 2;
    one.low = 3;
    EACH(i, 4) many[i] = one;
    sprintf(text, "%d", ID);
    sscanf(text, "%d", &number);
    b[ID][0] = many[ID % 4].value + many[1].kind + many[2].low + text[0] + number;
}

static double sum_of(int count, ...)
{
    va_list arguments;
    double sum = 0;
    va_start(arguments, count);
    while (count--) sum += va_arg(arguments, double);
    va_end(arguments);
    return sum;
}

struct big {
    double values[6];
};

static struct big doubled(struct big big)
{
    EACH(i, 6) big.values[i] *= 2;
    return big;
}

KERNEL(arguments_in_memory)
{
    struct big big;
    FETCH(a[ID], &big, sizeof big);
    big = doubled(doubled(big));
    b[ID][0] = sum_of(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., big.values[ID % 6]);
}

KERNEL(sum_never_set)
{
    double sum; // note
    doublev4 sums[2], v; // note
    int count; // note
    if (MENDED) sums[0] = sums[1] = sum = count = 0;
    EACH(i, N / 4) {
        simd_load(v, &a[ID][4 * i]);
        sum += a[ID][i]; // warning ldm-unwritten sum
        sums[i % 2] += v; // warning ldm-unwritten sums[0]
        count++; // warning ldm-unwritten count
    }
    simd_store(sums[0] + sums[1] + sum / count, b[ID]);
}

KERNEL(reply_never_cleared)
{
    volatile int reply; // note
    if (MENDED) reply = 0;
    GET(a[ID], in, ROW, &reply); // warning ldm-unwritten reply word reply
    dma_wait(&reply, 1);
}

KERNEL(vector_unaligned)
{
    doublev4 here, right;
    FETCH(a[ID], in, ROW);
    simd_load(here, in);
    memcpy(&right, &in[3], sizeof right);
    simd_storeu(right, &after[9]);
    if (MENDED) simd_loadu(right, &in[1]);
    else simd_load(right, &in[1]); // error vector-unaligned in
    simd_store(here + right, after);
}

KERNEL(vector_rows_unpadded)
{
    float rows[4][MENDED ? 8 : 6];
    EACH(i, 4) *(floatv4 *)rows[i] = 1; // error vector-unaligned rows
}

KERNEL(vector_unaligned_in_memory)
{
    doublev4 v;
    simd_load(v, job->a + ID * N);
    simd_store(v, &b[ID][MENDED ? 4 : 2]); // error vector-unaligned b
}
#endif
