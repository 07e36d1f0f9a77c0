int read_flag(volatile int *word) { return *word; }
