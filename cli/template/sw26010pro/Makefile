# On the machine, run `make`. Anywhere else, run `swemu run make`.
CFLAGS = -O2 -g

program: master.o slave.o
	swgcc -mhybrid $^ -o $@

slave.o: slave.c kernel.h
	swgcc -mslave -msimd $(CFLAGS) -c $<

%.o: %.c kernel.h
	swgcc -mhost $(CFLAGS) -c $<

# This needs CMocka: the package libcmocka-dev.
test_kernel: test_kernel.o slave.o
	swgcc -mhybrid $^ -lcmocka -o $@

test: test_kernel
	bsub -I -b -q q_sw_expr -n 1 -cgsp 64 ./test_kernel

clean:
	rm -f program test_kernel *.o

.PHONY: test clean
