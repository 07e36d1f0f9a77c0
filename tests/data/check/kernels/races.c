#include "cases.h"

#ifdef __SWEMU_SLAVE__
__thread_local double in[N + 2], out[N];
__thread_local int seen[CORES], copy;
int next_task, tickets, lock_word, shared_index;
volatile int serving, best, hits;

KERNEL(shared_accumulator)
{
    double sum = 0;
    FETCH(a[ID], in, ROW);
    EACH(i, N) sum += in[i];
    EACH(turn, MENDED ? CORES : 1) {
        if (!MENDED || turn == ID) total += sum; // error race total
        if (MENDED) BARRIER();
    }
}

KERNEL(volatile_counter)
{
    if (MENDED) updt_addw(1, &hits);
    else hits++; // error race hits
}

KERNEL(volatile_maximum)
{
    int mine = ID * 3;
    if (MENDED) counts[ID] = mine;
    else if (mine > best) best = mine; // error race best
}

KERNEL(task_counter_without_atomic)
{
    for (int task; (task = MENDED ? atomic_inc1_w(&hits) : hits++) < CORES;) counts[ID] += task; // error race hits
}

KERNEL(static_scratch)
{
#if !MENDED
    static
#endif
    double scratch[8];
    EACH(i, 8) scratch[i] = ID + i; // error race scratch
    b[ID][0] = scratch[3] + 1;
}

KERNEL(scratch_in_task_pool)
{
    static double scratch[CORES][8];
    for (int task; (task = atomic_inc1_w(&next_task)) < 200;) {
        scratch[MENDED ? ID : 0][0] = task; // error race scratch
    }
}

KERNEL(overlapping_tiles)
{
    EACH(i, N + 1) in[i] = ID + i;
    STORE(in, b[ID], MENDED || ID == CORES - 1 ? ROW : ROW + 8); // error race put to
}

KERNEL(overlapping_strided_tiles)
{
    volatile int reply = 0;
    int width = MENDED || ID % 8 == 7 ? 8 : 9;
    EACH(i, 72) out[i] = ID;
    athread_put(PE_MODE, out, &b[ID / 8 * 8][ID % 8 * 8], 64 * width, &reply, ROW - 8 * width, 8 * width); // error race b
    WAIT(reply, 1);
}

KERNEL(neighbouring_bytes)
{
    ((char *)counts)[ID] = ID + 1;
    ((short *)b)[ID] = ID + 1;
}

KERNEL(halo_without_barrier)
{
    EACH(i, N) out[i] = ID + i;
    STORE(out, job->b + ID * N, ROW); // note
    if (MENDED) BARRIER();
    FETCH(job->b + (ID + 1) % CORES * N, in, 8); // error race get from
}

KERNEL(halo_without_second_barrier)
{
    EACH(step, 3) {
        b[ID][0] = step + ID; // note
        BARRIER();
        out[step] = b[(ID + 1) % CORES][0] + 1; // error race b
        if (MENDED) BARRIER();
    }
}

KERNEL(volatile_halo)
{
    flags[ID] = ID + 1; // note
    if (MENDED) BARRIER();
    seen[ID] = flags[(ID + 1) % CORES]; // error race flags
}

KERNEL(barrier_before_wait)
{
    volatile int reply = 0;
    EACH(i, N) out[i] = ID + i;
    PUT(out, b[ID], ROW, &reply); // note
    if (MENDED) WAIT(reply, 1);
    BARRIER();
    WAIT(reply, 1);
    FETCH(b[(ID + 1) % CORES], in, ROW); // error race b
}

KERNEL(barrier_too_narrow)
{
    b[ID][0] = ID + 1; // note
    athread_syn(MENDED ? COL_SCOPE : ROW_SCOPE, 0xff);
    out[0] = b[(ID + 8) % CORES][0] + 1; // error race b
}

/* An optimiser would load these on every core, and then choose. */
KERNEL(guarded_loads)
{
    double mine = 0, edge[2];
    if (ID == 0) total = 3;
    if (ID == 0) mine = total;
    if (ID == 1) FETCH(a, edge, sizeof edge);
    out[0] = ID == 1 ? edge[1] : mine;
    out[1] = out[0] + (ID == 0 ? total : 1);
}

KERNEL(sense_reversing_barrier)
{
    EACH(step, 4) {
        int sense = serving;
        b[ID][step] = step + ID;
        if (atomic_inc1_w(&tickets) == CORES - 1) {
            tickets = 0;
            serving = !sense;
        }
        while (serving == sense);
        out[step] = b[CORES - 1 - ID][step] + 1;
    }
}

KERNEL(shared_loop_index)
{
    int own_index, *i = MENDED ? &own_index : &shared_index;
    for (*i = 0; *i < 8; ++*i) out[*i] = ID; // error race shared_index
}

KERNEL(histogram)
{
    FETCH(a[ID], in, ROW);
    EACH(i, N) {
        if (MENDED) updt_addw(1, &counts[(int)in[i] % 16]);
        else counts[(int)in[i] % 16]++; // error race counts
    }
}

KERNEL(accumulator_by_dma)
{
    EACH(turn, MENDED ? CORES : 1) {
        if (!MENDED || turn == ID) {
            FETCH(&total, in, 8); // error race total
            in[0] += ID + 1;
            STORE(in, &total, 8); // error race total
        }
        BARRIER();
    }
}

KERNEL(same_value)
{
    if (!MENDED || ID == 0) shared_index = job->n; // warning same-value-store shared_index
    if (MENDED) BARRIER();
    out[0] = shared_index + 1;
}

KERNEL(same_value_by_put)
{
    EACH(i, N) out[i] = i;
    if (!MENDED || ID == 0) STORE(out, b[0], ROW); // warning same-value-store b
}

/* Only the last lane differs. */
KERNEL(vectors_almost_the_same)
{
    simd_store(simd_set_doublev4(1, 2, 3, ID), b[MENDED ? ID : 0]); // error race b
}

KERNEL(ordered_by_messages)
{
    doublev4 token = 0;
    if (ID % 8 > 0 && MENDED) token = simd_getr(token);
    b[ID / 8][0] += 1; // error race b
    if (ID % 8 > 0 && !MENDED) token = simd_getr(token);
    if (ID % 8 < 7) simd_putr(token, ID % 8 + 1);
}

KERNEL(ticket_lock)
{
    int ticket = atomic_inc1_w(&tickets);
    while (serving != ticket);
    if (MENDED) total += ID;
    serving = ticket + 1;
    if (!MENDED) total += ID; // error race total
}

KERNEL(ticket_lock_in_assembly)
{
    int ticket, now;
    asm volatile("faaw %0, 0(%1)" : "=r"(ticket) : "r"(&tickets) : "memory");
    do asm volatile("ldw %0, 0(%1)" : "=r"(now) : "r"(&lock_word) : "memory");
    while (now != ticket);
    FETCH(b[0], in, ROW);
    in[0] += 1;
    STORE(in, b[0], ROW);
    asm volatile("faaw %0, 0(%1)" : "=r"(ticket) : "r"(&lock_word) : "memory");
}

KERNEL(spin_lock)
{
    while (__sync_lock_test_and_set(&lock_word, 1));
    total += 1;
    __sync_lock_release(&lock_word);
    BARRIER();
    while (!__sync_bool_compare_and_swap(&lock_word, 0, 1));
    total += 1;
    lock_word = 0;
}

KERNEL(last_one_sums)
{
    b[ID][0] = ID;
    if (atomic_inc1_w(&tickets) % CORES == CORES - 1) EACH(i, CORES) total += b[i][0];
}

KERNEL(counting_barrier)
{
    int round = ++copy;
    b[ID][0] = ID;
    updt_addw(1, &hits);
    while (hits < round * CORES);
    out[0] = b[CORES - 1 - ID][0] + 1;
}

KERNEL(flag_polled_directly)
{
    int round = ++copy;
    while (ID > 0 && flags[ID - 1] != round);
    if (ID > 0) out[0] = b[ID - 1][0] + 1; // error race b
    if (!MENDED) flags[ID] = round;
    b[ID][0] = ID + round; // note
    if (MENDED) flags[ID] = round;
}

KERNEL(flag_cleared_while_another_sets_it)
{
    int round = ++copy;
    if (ID == 0) flags[round] = 0; // warning race the flag flags is overwritten
    if (MENDED) BARRIER();
    if (ID == 1) flags[round] = 1; // note
    while (ID == 0 && !flags[round]);
}

KERNEL(flag_polled_by_dma)
{
    volatile int reply = 0;
    int round = ++copy, theirs = 0;
    while (ID > 0 && theirs != round) FETCH(&counts[ID - 1], &theirs, 4);
    if (ID > 0) FETCH(b[ID - 1], in, ROW); // error race b
    EACH(i, N) out[i] = ID + round;
    PUT(out, b[ID], ROW, &reply); // note
    if (MENDED) WAIT(reply, 1);
    STORE(&round, &counts[ID], 4);
    WAIT(reply, 1);
}

KERNEL(all_flags_polled_by_dma)
{
    int round = ++copy, ready;
    b[ID][0] = round;
    STORE(&round, &counts[ID], 4);
    do {
        FETCH(counts, seen, sizeof seen);
        ready = 1;
        EACH(i, CORES) if (seen[i] < round) ready = 0;
    } while (!ready);
    out[0] = b[CORES - 1 - ID][0] + 1;
}

static void fetch_word(int *from, int *to)
{
    FETCH(from, to, 4);
}

KERNEL(two_flags_polled_by_a_helper)
{
    int left, right;
    EACH(step, 3) {
        int round = ++copy;
        b[ID][round] = round;
        STORE(&round, &counts[ID], 4);
        do {
            fetch_word(&counts[(ID + CORES - 1) % CORES], &left);
            fetch_word(&counts[(ID + 1) % CORES], &right);
        } while (left < round || right < round);
        out[0] = b[(ID + CORES - 1) % CORES][round] + b[(ID + 1) % CORES][round];
    }
}

static int all_have_come(int round)
{
    EACH(i, CORES) if (flags[i] < round) return 0;
    return 1;
}

KERNEL(flags_tested_by_a_helper)
{
    int round = ++copy;
    b[ID][0] = round;
    flags[ID] = round;
    while (!all_have_come(round));
    out[0] = b[CORES - 1 - ID][0] + 1;
}

KERNEL(message_unread)
{
    doublev4 part = ID;
    if (ID % 8 > 0) simd_putr(part, 0); // error message-unread row queue
    EACH(i, ID % 8 ? 0 : MENDED ? 7 : 6) part += simd_getr(part);
}

/* A plain run has deeper queues, and passes. */
KERNEL(exchange_deeper_than_queues)
{
    doublev4 value = ID;
    EACH(batch, MENDED ? 4 : 1) {
        EACH(i, MENDED ? 8 : 32) simd_putr(value, (ID ^ 1) % 8); // error deadlock
        EACH(i, MENDED ? 8 : 32) value = simd_getr(value);
    }
}

KERNEL(lock_without_atomics)
{
    static volatile int busy;
    if (MENDED) while (__sync_lock_test_and_set(&busy, 1));
    else while (busy);
    if (!MENDED) busy = ID + 1; // note
    if (MENDED) __sync_lock_release(&busy);
    else busy = 0; // error race busy
}
#endif
