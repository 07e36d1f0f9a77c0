#include "profile/core/watches.h"

#include "abi/hooks.h"

#include <string.h>

/* Forgets the word if nobody watches it any more: it may have been freed. */
static bool is_watched(struct watches *watches, int index, uint64_t asleep)
{
    if (!(watches->words[index].cores &= asleep)) {
        watches->used &= ~core_bit(index);
    }
    return watches->words[index].cores;
}

static int index_for(struct watches *watches, uint64_t asleep, const volatile void *word)
{
    int found = -1;
    for (uint64_t rest = watches->used; rest;) {
        int index = cores_take(&rest);
        found = is_watched(watches, index, asleep) && watches->words[index].word == word ? index : found;
    }
    if (found < 0 && word) {
        found = __builtin_ctzll(~watches->used);
        watches->used |= core_bit(found);
        watches->words[found] = (struct watched_word){.word = word, .value = watched_value(word)};
    }
    return found;
}

void watches_add(struct watches *watches, uint64_t asleep, int core, const volatile void *word,
                 int64_t wanted)
{
    uint64_t bit = core_bit(core);
    int index = index_for(watches, asleep & ~bit, word);
    watches->blind = word ? watches->blind & ~bit : watches->blind | bit;
    if (!word) {
        return;
    }
    struct watched_word *watched = &watches->words[index];
    watches->at_sleep[core].word = (uint8_t)index;
    watches->at_sleep[core].value = watched_value(word);
    watches->at_sleep[core].writes = watched->writes;
    watches->wanted_bytes[core] = (uint8_t)wanted;
    watches->want_any_value = (watches->want_any_value & ~bit) | (wanted == SWEMU_ANY_VALUE ? bit : 0);
    watched->cores |= bit;
    watched->is_dirty |= watches->at_sleep[core].value != watched->value;
}

void watches_note_write(struct watches *watches, const volatile void *start, size_t bytes, ticks_t when)
{
    for (uint64_t rest = watches->used; rest;) {
        struct watched_word *watched = &watches->words[cores_take(&rest)];
        if ((uintptr_t)watched->word - (uintptr_t)start < bytes) {
            watched->written = when;
            watched->writes++;
            watched->is_dirty = true;
        }
    }
}

static uint64_t cores_wanting(const struct watches *watches, uint8_t byte)
{
    const uint8_t *first = watches->wanted_bytes;
    uint64_t cores = watches->want_any_value;
    for (const uint8_t *at = first; (at = memchr(at, byte, first + CHIP_CORES - at)); at++) {
        cores |= core_bit((int)(at - first));
    }
    return cores;
}

uint64_t watches_look(struct watches *watches, uint64_t asleep)
{
    uint64_t over = 0;
    for (uint64_t rest = watches->used; rest;) {
        int index = cores_take(&rest);
        struct watched_word *watched = &watches->words[index];
        uint32_t value = is_watched(watches, index, asleep) ? watched_value(watched->word) : watched->value;
        if (value == watched->value && !watched->is_dirty) {
            continue;
        }
        watched->value = value;
        watched->is_dirty = false;
        for (uint64_t cores = watched->cores & cores_wanting(watches, (uint8_t)value); cores;) {
            int core = cores_take(&cores);
            over |=
                value != watches->at_sleep[core].value || watches_written(watches, core) ? core_bit(core) : 0;
        }
    }
    return over;
}
