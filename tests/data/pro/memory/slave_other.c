extern long arrivals[64]; /* in shared LDM, which this file does not say */

long sum_of(const long *values, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

long count_arrivals(void)
{
    return sum_of(arrivals, 64);
}
