RANKS = 2

example: master.o slave.o
	mpiCC master.o slave.o -o example

master.o: master.cpp smooth.h
	sw5CC -host -I/usr/sw-mpp/mpi2/include -c master.cpp

slave.o: slave.c smooth.h
	sw5cc -slave -c slave.c

run: example
	bsub -I -b -q q_sw_expr -n $(RANKS) -cgsp 64 -host_stack 256 -share_size 4096 ./example

clean:
	rm -f example *.o

.PHONY: run clean
