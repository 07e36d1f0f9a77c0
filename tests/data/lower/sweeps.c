/* Each of these must add four doubles at a time. */
struct grid { int count; double *from, *to; };

__thread_local double a[1024], b[1024], *here, *there;
__thread_local int count, width, k;

static int cell(int row, int column) { return row * width + column; }

void sweep_statics(void) { int i; for (i = 0; i < count; i++) a[i] += b[i]; }
void sweep_global_pointers(void) { int i; for (i = 0; i < count; i++) here[i] += there[i]; }
void sweep_global_counter(double *p) { for (k = 0; k < count; k++) p[k] += 1; }
void sweep_inclusive(double *p, double *q) { int i; for (i = 1; i <= count; i++) p[i] = q[i - 1] + q[i + 1]; }
void sweep_fields(struct grid *grid) { int i; for (i = 0; i < grid->count; i++) grid->to[i] += grid->from[i]; }
void sweep_rows(double **rows, int row) { int j; for (j = 0; j < count; j++) rows[row][j] += 1; }
void sweep_flat(int i) { int j; for (j = 1; j <= width; j++) a[cell(i, j)] = b[cell(i - 1, j)] + b[cell(i + 1, j)]; }
void sweep_after_wait(volatile int *reply) { int i; while (*reply != 1); for (i = 0; i < count; i++) a[i] += b[i]; }

__thread_local double tile[34][34], next[32][32];

void sweep_five_points(void)
{
    int x, y;
    for (y = 1; y <= 32; y++)
        for (x = 1; x <= 32; x++)
            next[y - 1][x - 1] = tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1] - 4 * tile[y][x];
}
void sweep_window(void) { int i; for (i = 2; i < count; i++) a[i] = b[i - 2] + b[i - 1] + b[i] + b[i + 1] + b[i + 2]; }
void sweep_shifted(unsigned *bits, int by) { int i; for (i = 0; i < count; i++) a[i] += (int)(bits[i] >> by); }
void sweep_truncated(void) { int i; for (i = 0; i < count; i++) a[i] += (int)b[i]; }
void sweep_nest(struct grid *grid, int rows)
{
    int i, j;
    for (i = 0; i < rows; i++)
        for (j = 0; j < grid->count; j++)
            grid->to[i * width + j] += grid->from[j];
}
void sweep_odd_fields(struct grid *grid) { int i; for (i = 0; i < grid->count; i++) if (a[i] > 0) grid->to[i] = grid->from[i] + 1; }
