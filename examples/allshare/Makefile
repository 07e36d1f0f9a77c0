# MB is each rank's heap. The machine has room for about 28000.
MB = 32
RANKS = 2

example: master.o slave.o
	mpicc -allshare master.o slave.o -o example

master.o: master.c sum.h
	sw5cc -host -I/usr/sw-mpp/mpi2/include -c master.c

slave.o: slave.c sum.h
	sw5cc -slave -c slave.c

run: example
	bsub -I -b -q q_sw_expr -n $(RANKS) -np 1 -cgsp 64 -sw3runarg "-a 1" -host_stack 256 \
	    -cross_size $$(($(MB) + 512)) ./example $(MB)

clean:
	rm -f example *.o

.PHONY: run clean
