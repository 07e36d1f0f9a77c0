#include "check/clock.h"

#include "check/storage.h"

#include <string.h>

typedef int32_t four_epochs __attribute__((vector_size(16), aligned(4)));

size_t knowledge_count;
static struct knowledge *free_knowledge;

uint64_t clock_new_serial(void)
{
    static uint64_t last;
    return ++last;
}

static struct knowledge *knowledge_new(void)
{
    struct knowledge *knowledge = free_knowledge ? free_knowledge : storage_zeroed(sizeof *knowledge);
    free_knowledge = knowledge->next_free;
    knowledge->holders = 1;
    knowledge->serial = clock_new_serial();
    knowledge_count++;
    return knowledge;
}

void knowledge_free(struct knowledge *knowledge)
{
    knowledge->next_free = free_knowledge;
    free_knowledge = knowledge;
    knowledge_count--;
}

void clock_start(struct clock *clock, int agent)
{
    *clock = (struct clock){.now = {knowledge_new(), 0, agent}, .closed = true};
    memset(clock->now.knowledge->over, 0, sizeof clock->now.knowledge->over);
}

/* Returns whether `other` adds anything to `one`. */
static bool merge(struct knowledge *result, const struct knowledge *one, const struct knowledge *other)
{
    four_epochs news = {0};
    for (int i = 0; i < AGENTS_PADDED; i += 4) {
        four_epochs mine = *(const four_epochs *)&one->over[i];
        four_epochs theirs = *(const four_epochs *)&other->over[i];
        four_epochs later = theirs > mine;
        news |= later;
        *(four_epochs *)&result->over[i] = mine ^ ((mine ^ theirs) & later);
    }
    return news[0] | news[1] | news[2] | news[3];
}

static bool include_epoch(struct knowledge *knowledge, struct moment moment)
{
    if (knowledge->over[moment.agent] >= moment.epoch) {
        return false;
    }
    knowledge->over[moment.agent] = moment.epoch;
    return true;
}

static void adopt(struct clock *clock, struct knowledge *knowledge)
{
    knowledge_drop(clock->now.knowledge);
    clock->now.knowledge = knowledge;
    clock->closed = true;
}

void clock_merge(struct clock *clock, struct moment moment)
{
    const struct knowledge *mine = clock->now.knowledge;
    const struct knowledge *theirs = moment.knowledge ? moment.knowledge : mine;
    clock->serial_seen[moment.agent] = theirs->serial;
    struct knowledge *merged = knowledge_new();
    bool grown = merge(merged, mine, theirs);
    if (include_epoch(merged, moment) || grown) {
        adopt(clock, merged);
    } else {
        knowledge_drop(merged);
    }
}

void clock_meet(struct clock *const *clocks, int count)
{
    struct knowledge *common = clocks[0]->now.knowledge;
    bool news = false;
    for (int i = 0; i < count; i++) {
        news |=
            clocks[i]->now.knowledge != common || common->over[clocks[i]->now.agent] < clocks[i]->now.epoch;
        clocks[i]->closed = true;
    }
    if (!news) {
        return;
    }
    struct knowledge *merged = knowledge_new();
    memcpy(merged->over, common->over, sizeof merged->over);
    for (int i = 0; i < count; i++) {
        if (clocks[i]->now.knowledge != common) {
            common = clocks[i]->now.knowledge;
            merge(merged, merged, common);
        }
        include_epoch(merged, clocks[i]->now);
    }
    for (int i = 0; i < count; i++) {
        adopt(clocks[i], knowledge_hold(merged));
    }
    knowledge_drop(merged);
}
