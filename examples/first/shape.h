/* The problem's size: one row for each slave core. Three rows take 24 KB of a core's 64 KB of LDM. */
#define ROWS 64
#define COLUMNS 1000
