/* A random program without races. Every core, and the master's serial model, draws the same steps from the
 * seed; each step moves data between cores, and each core hashes what it receives. */
enum action { GET, EXCHANGE, BROADCAST, DEAL, RING, ANNOUNCE, SUBSET, COUNT, SPIN, DAWDLE, ACTIONS };
enum { WORDS = 64, TABLE_WORDS = 4096 };

struct step {
    enum action action;
    int core, mask, words, blocks, gap, offset, distance, by_row;
};

struct job {
    unsigned long seed;
    int steps, counter;
    volatile int arrivals;
    unsigned long table[TABLE_WORDS], slots[64][WORDS], hashes[64];
};

static unsigned long mix(unsigned long hash, unsigned long word)
{
    hash = (hash ^ word) * 0x9e3779b97f4a7c15UL;
    return hash ^ hash >> 29;
}

static struct step draw(unsigned long seed, int index)
{
    unsigned long bits = mix(mix(seed, index), 1);
    struct step step;
    step.action = (bits >> 48) % ACTIONS;
    step.core = bits & 63;
    step.mask = (bits >> 6) % 255 + 1;
    step.words = (bits >> 14 & 7) + 1;
    step.blocks = (bits >> 17 & 7) + 1;
    step.gap = bits >> 20 & 15;
    step.offset = bits >> 24 & 1023;
    step.distance = (bits >> 34) % 7 + 1;
    step.by_row = bits >> 44 & 1;
    return step;
}

/* Now and then, more messages than any queue holds. */
static int announcements(struct step step)
{
    return step.words * step.blocks * (step.gap < 4 ? 10 : 1);
}

/* A core's place in its row or column, and the core at another place in it. */
static int place(struct step step, int core)
{
    return step.by_row ? core % 8 : core / 8;
}

static int at(struct step step, int core, int other)
{
    return step.by_row ? core / 8 * 8 + other % 8 : other % 8 * 8 + core % 8;
}

static int next_in_mask(int mask, int from)
{
    do
        from = (from + 1) % 8;
    while (!(mask >> from & 1));
    return from;
}
