/* The words on which a group's sleeping cores spin. Many cores often watch one word, as at a lock, so the
 * work for each switch depends on the number of words and not of cores. */
#ifndef SWEMU_PROFILE_CORE_WATCHES_H
#define SWEMU_PROFILE_CORE_WATCHES_H

#include "chip/costs.h"

#include <stdbool.h>

struct watched_word {
    const volatile void *word;
    uint64_t cores; /* some may have woken since */
    uint32_t value; /* when it was last looked at */
    bool is_dirty;  /* it needs a look although it may have that value */
    unsigned writes;
    ticks_t written; /* the time of the last of those */
};

/* It starts as zeros. The arrays that follow `words` are indexed by core. */
struct watches {
    uint64_t used;  /* of the words */
    uint64_t blind; /* the cores whose word is not known */
    uint64_t want_any_value;
    struct watched_word words[CHIP_CORES];
    uint8_t wanted_bytes[CHIP_CORES]; /* the word's size is unknown, so only its low byte is compared */
    struct {
        uint8_t word;
        uint32_t value;
        unsigned writes;
    } at_sleep[CHIP_CORES];
};

/* `word` may be NULL, and `wanted` SWEMU_ANY_VALUE. `asleep` is always the set of cores that still sleep. */
void watches_add(struct watches *watches, uint64_t asleep, int core, const volatile void *word,
                 int64_t wanted);

void watches_note_write(struct watches *watches, const volatile void *start, size_t bytes, ticks_t when);

/* The cores whose wait may have ended since the last call. */
uint64_t watches_look(struct watches *watches, uint64_t asleep);

static inline uint32_t watched_value(const volatile void *word)
{
    if ((uintptr_t)word % sizeof(uint32_t)) {
        return *(const volatile uint8_t *)word;
    }
    return __atomic_load_n((const volatile uint32_t *)word, __ATOMIC_RELAXED);
}

/* A quick test, which shows in the common cases that watches_look would find nothing. */
static inline bool watches_are_unchanged(const struct watches *watches, uint64_t asleep)
{
    const struct watched_word *first = watches->words;
    return !watches->used || (watches->used == 1 && first->cores & asleep && !first->is_dirty &&
                              watched_value(first->word) == first->value);
}

/* The core's word; NULL if that is not known. */
static inline const volatile void *watches_word(const struct watches *watches, int core)
{
    return watches->blind & core_bit(core) ? NULL : watches->words[watches->at_sleep[core].word].word;
}

/* When that word was last written since the core went to sleep, or 0 if no event has said. */
static inline ticks_t watches_written(const struct watches *watches, int core)
{
    const struct watched_word *watched = &watches->words[watches->at_sleep[core].word];
    return watched->writes != watches->at_sleep[core].writes ? watched->written : 0;
}

#endif
