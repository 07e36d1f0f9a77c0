/* A seeded trace of accesses, which a slave makes and the master puts through a simple cache. */
enum { STEPS = 60000, FAR = 512 * 1024, BYTES = 3 * FAR + 128, BLOCK_BYTES = 1000 };
enum kind { LOAD, STORE, CALLED_LOAD, CALLED_STORE, FILL, FLUSH };

struct step {
    enum kind kind;
    long offset;
};

/* Half of the accesses are in a small range, a few are a power of two apart, and a few are at the very end. */
static inline struct step next_step(unsigned long *seed)
{
    *seed = *seed * 6364136223846793005 + 1442695040888963407;
    unsigned kind = *seed >> 52, place = *seed >> 48 & 15;
    long offset = *seed >> 24 & 0xffffff;
    struct step step;
    step.kind = kind == 0 ? FLUSH : kind < 40 ? FILL : kind < 2000 ? LOAD : (enum kind)(kind % 4);
    step.offset = place < 8    ? offset % 20000
                  : place < 13 ? offset % 200000
                  : place < 15 || step.kind == FILL ? offset % 1024 + offset / 1024 % 3 * FAR
                               : BYTES - 1 - offset % 400;
    step.offset -= step.offset % 8;
    return step;
}
