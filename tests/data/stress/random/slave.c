#include <dma.h>
#include <slave.h>

#include "plan.h"

__thread_local unsigned long buffer[WORDS], hash;
__thread_local volatile int reply;
__thread_local int arrivals;

static void absorb(int words)
{
    int k;
    for (k = 0; k < words; k++)
        hash = mix(hash, buffer[k]);
}

static void send(struct step s, unsigned long word, int to)
{
    if (s.by_row)
        simd_putr(word, to);
    else
        simd_putc(word, to);
}

static void receive(struct step s)
{
    hash = mix(hash, s.by_row ? simd_getr(hash) : simd_getc(hash));
}

static void transfer(dma_mode mode, DMA_OP op, unsigned long *memory, int words, int mask)
{
    dma_desc d = 0;
    int done = 0;
    dma_set_op(&d, op), dma_set_mode(&d, mode), dma_set_mask(&d, mask);
    dma_set_size(&d, 8 * words), dma_set_reply(&d, &done);
    dma(d, memory, buffer);
    dma_wait(&done, 1);
}

static void perform(struct job *job, struct step s)
{
    scope line = s.by_row ? ROW_SCOPE : COL_SCOPE;
    int k, me = place(s, _MYID), words = s.words * s.blocks;
    unsigned long *from = job->table + s.offset;
    reply = 0;
    switch (s.action) {
    case GET:
        if (s.by_row)
            athread_get(PE_MODE, from + _MYID, buffer, 8 * words, &reply, 0, 8 * s.gap, 8 * s.words);
        else
            for (k = 0; k < s.blocks; k++)
                athread_get(PE_MODE, from + _MYID + k * (s.words + s.gap), buffer + k * s.words, 8 * s.words,
                            &reply, 0, 0, 0);
        while (reply != (s.by_row ? 1 : s.blocks))
            ;
        absorb(words);
        break;
    case EXCHANGE:
        for (k = 0; k < words; k++)
            buffer[k] = hash + k;
        transfer(PE_MODE, DMA_PUT, job->slots[_MYID], words, 0);
        athread_syn(ARRAY_SCOPE, 0xffff);
        transfer(PE_MODE, DMA_GET, job->slots[_MYID ^ s.core], words, 0);
        absorb(words);
        athread_syn(ARRAY_SCOPE, 0xffff);
        break;
    case BROADCAST:
        athread_syn(ARRAY_SCOPE, 0xffff);
        if (_MYID == s.core)
            transfer(BCAST_MODE, DMA_GET, from, words, s.mask);
        athread_syn(ARRAY_SCOPE, 0xffff);
        absorb(s.mask >> _ROW & 1 ? words : 0);
        break;
    case DEAL:
        athread_syn(ROW_SCOPE, 0xff);
        if (_COL == s.core % 8) {
            athread_get(RANK_MODE, from + _ROW, buffer, 64 * words, &reply, 0, 0, 8 * s.words);
            while (reply != 1)
                ;
        }
        athread_syn(ROW_SCOPE, 0xff);
        absorb(words);
        break;
    case RING:
        for (k = 0; k <= s.words % 4; k++)
            send(s, hash + k, (me + s.distance) % 8);
        for (k = 0; k <= s.words % 4; k++)
            receive(s);
        athread_syn(line, 0xff);
        break;
    case ANNOUNCE:
        for (k = 0; k < announcements(s); k++)
            if (me == s.core % 8)
                send(s, hash + k, 8);
            else
                receive(s);
        athread_syn(line, 0xff);
        break;
    case SUBSET:
        if (s.mask >> me & 1) {
            job->slots[_MYID][0] = hash;
            athread_syn(line, s.mask);
            hash = mix(hash, job->slots[at(s, _MYID, next_in_mask(s.mask, me))][0]);
            athread_syn(line, s.mask);
        }
        athread_syn(line, 0xff);
        break;
    case COUNT:
        updt_addw(hash & 255, &job->counter);
        athread_syn(ARRAY_SCOPE, 0xffff);
        hash = mix(hash, job->counter);
        athread_syn(ARRAY_SCOPE, 0xffff);
        break;
    case SPIN:
        job->slots[_MYID][0] = hash;
        updt_addw(1, &job->arrivals);
        for (arrivals += 64; job->arrivals != arrivals;)
            ;
        hash = mix(hash, job->slots[_MYID ^ s.core][0]);
        athread_syn(ARRAY_SCOPE, 0xffff);
        break;
    default:
        for (k = 0; _MYID == s.core && k < 20 * s.offset; k++)
            hash = mix(hash, k);
    }
}

void kernel(struct job *job)
{
    int index;
    arrivals = 0;
    hash = job->hashes[_MYID];
    for (index = 0; index < job->steps; index++)
        perform(job, draw(job->seed, index));
    job->hashes[_MYID] = hash;
}
