# `make 04-transfer-size` builds that step, and submits it.
STEPS = $(patsubst %/,%,$(wildcard [0-9]*/))
CFLAGS = -std=gnu99 -O2 -msimd -I.
RANKS = 1
11-mpi: RANKS = 4

list:
	@printf '%s\n' $(sort $(STEPS))

$(STEPS): %: %/program
	bsub -I -b -q q_sw_expr -n $(RANKS) -cgsp 64 -host_stack 256 -share_size 4096 ./$<

%/program: %/master.c %/slave.c %/data.h $(wildcard *.h)
	mpicc -host $(CFLAGS) -c $*/master.c -o $*/master.o
	sw5cc -slave $(CFLAGS) -c $*/slave.c -o $*/slave.o
	mpicc $*/master.o $*/slave.o -lm -lm_slave -o $@

clean:
	rm -f */*.o */program

.PHONY: list clean $(STEPS)
