/* Old programs declare the C library's functions themselves, and not always rightly. */
long atoi(), strcmp(), fputc();
void *fopen();
char low[] = "a", high[] = "b", number[] = "-12";

int main(void)
{
    printf("%ld %d %ld\n", atoi(number), strcmp(low, high) < 0, fputc('x', fopen("/dev/null", "r")));
    return 0;
}
