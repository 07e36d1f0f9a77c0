int side(void)
{
    return 2;
}

int slave_spelled_with_prefix(void)
{
    return 30;
}

int other_name(void) __attribute__((alias("side")));
