/* Runs each sequence on its two memory images from the file `input`, and prints what they become. */
#include <athread.h>

extern SLAVE_FUN(kernel)();
unsigned char image[512];

int main(void)
{
    FILE *input = fopen("input", "rb");
    long run;
    int at;
    athread_init();
    for (run = 0; fread(image, sizeof image, 1, input) == 1; run++) {
        athread_spawn(kernel, (void *)(run / 2));
        athread_join();
        for (at = 0; at < sizeof image; at++) {
            if (at % 32 == 0)
                printf("sequence%ld %d ", run / 2, at);
            printf("%02x%s", image[at], at % 32 == 31 ? "\n" : "");
        }
    }
    return 0;
}
