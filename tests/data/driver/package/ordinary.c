#ifdef __SWEMU__
#error "the project's other targets keep its own compiler"
#endif

int main(void)
{
    return 0;
}
