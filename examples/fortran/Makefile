RANKS = 2

example: plate.o master.o slave.o
	mpif90 plate.o master.o slave.o -o example

plate.o: plate.f90
	mpif90 -host -c plate.f90

master.o: master.f90 plate.o
	mpif90 -host -c master.f90

slave.o: slave.f90 plate.o
	sw5f90 -slave -c slave.f90

run: example
	bsub -I -b -q q_sw_expr -n $(RANKS) -cgsp 64 ./example

clean:
	rm -rf example *.o *.mod .swemu-modules

.PHONY: run clean
