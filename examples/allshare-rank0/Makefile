# MB is rank 0's heap. The machine has room for about 28000.
MB = 32
RANKS = 3

example: master.o slave.o
	mpicc -allshare master.o slave.o -o example

master.o: master.c square.h
	sw5cc -host -I/usr/sw-mpp/mpi2/include -c master.c

slave.o: slave.c square.h
	sw5cc -slave -c slave.c

run: example
	bsub -I -b -q q_sw_expr -n $(RANKS) -cgsp 64 -allmaster -host_stack0 256 -cross_size0 $$(($(MB) + 512)) \
	    -host_stack 256 -cross_size 512 ./example $(MB)

clean:
	rm -f example *.o

.PHONY: run clean
