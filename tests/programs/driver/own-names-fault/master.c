/* The runtime reports a fault through the C library's functions, whatever the program calls its own data. */
extern void slave_fetch();
double send[4], write[4], open, close;

int main()
{
    athread_init();
    __real_athread_spawn(slave_fetch, send);
    athread_join();
    return 0;
}
