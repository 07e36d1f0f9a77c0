int side(void)
{
#ifdef __SWEMU_SLAVE__
    return 2;
#else
    return 1;
#endif
}
