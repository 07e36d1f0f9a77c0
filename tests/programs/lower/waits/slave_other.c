int is_set(volatile int *word)
{
    return *word;
}

void wait_elsewhere(int *word, int count)
{
    while (*word != count) {
    }
}
