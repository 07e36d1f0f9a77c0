example: master.o slave.o
	swgcc -mhybrid master.o slave.o -o example

master.o: master.c smooth.h
	swgcc -mhost -O2 -c master.c

slave.o: slave.c smooth.h
	swgcc -mslave -msimd -O2 -c slave.c

run: example
	bsub -I -b -q q_sw_expr -n 1 -cgsp 64 -cache_size 32 ./example

clean:
	rm -f example *.o

.PHONY: run clean
