/* A random sequence of barriers, and a plain model of who meets in each. */
enum scope {
    ARRAY, ROW, SPE8, COLUMN, HALF_COLUMN, PEER, SPE2, SPE4, SPC1, SPC2, SPE16, SPC4, SPE32, SPC8, SHARED, NODE,
    ROW_MASK, COLUMN_MASK, PEER_SCOPE, SCOPES
};

enum { STEPS = 400 };

struct step {
    enum scope scope;
    unsigned mask;   /* splits a row or a column in two */
    int partner[64];
    unsigned long skippers; /* a set leaves the barrier out if its lowest core is here */
};

extern struct step plan[STEPS];
extern int arrived[STEPS][64];
extern int too_early[64];

static inline int meet(const struct step *step, int one, int other)
{
    int same_row = one / 8 == other / 8, same_column = one % 8 == other % 8;
    int same_row_pair = one / 16 == other / 16;
    switch (step->scope) {
    case ROW: case SPE8: return same_row;
    case COLUMN: return same_column;
    case HALF_COLUMN: return same_column && one / 32 == other / 32;
    case PEER: case PEER_SCOPE: return other == one || other == step->partner[one];
    case SPE2: return one / 2 == other / 2;
    case SPE4: return one / 4 == other / 4;
    case SPC1: return same_row_pair && one % 8 / 2 == other % 8 / 2;
    case SPC2: case SHARED: return same_row_pair && one % 8 / 4 == other % 8 / 4;
    case SPE16: case SPC4: return same_row_pair;
    case SPE32: case SPC8: return one / 32 == other / 32;
    case ROW_MASK: return same_row && (step->mask >> one % 8 & 1) == (step->mask >> other % 8 & 1);
    case COLUMN_MASK: return same_column && (step->mask >> one / 8 & 1) == (step->mask >> other / 8 & 1);
    default: return 1;
    }
}
