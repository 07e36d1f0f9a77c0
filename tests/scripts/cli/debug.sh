#!/bin/bash
# swemu debug, with real gdb.
. "$SWEMU_TESTS/harness/lib.sh"

build_program "$SWEMU_TESTS/data/cli/faulty"

cat >look <<'END'
break slave.c:14 if me == 5
run
printf "me %d, ", me
output bytes_wanted
echo \n
info threads
swemu transfers
delete
tbreak slave.c:17 if me == 5
continue
printf "tile %g\n", tile[1]
swemu cores
swemu core 9
printf "on thread %s\n", $_thread == 0 ? "none" : "of a core"
python print("selected", gdb.selected_thread().name)
continue
END
run swemu debug --gdb-script look bsub -I -b -n 1 -cgsp 64 ./program 32
expect_status 0
expect_stdout "me 5, 32"
expect_stdout '"cg0-core63"'
expect_stdout "tile 21"
grep -Eq '^group 0, cores? .*: slave.c:17, in fetch' "$stdout" || fail "swemu cores did not list the line"
expect_lacks "$stderr" "gdb was not started"
expect_stdout "selected cg0-core9"
expect_stdout "rank 0 finished"
cat "$stdout" "$stderr" >all
grep -q 'slave.c:13.*32 bytes\|32 bytes.*slave.c:13' all || fail "the transfer in flight was not listed"

# A bare program, and a stop at the first fault, in the user's frame.
printf 'run\nprint bytes_wanted\n' >fault
run swemu debug --gdb-script fault ./program 6
expect_status 1
expect_stderr "[dma-unaligned]"
expect_stdout "Stopped at a fault, in cg0-core"
expect_stdout "at slave.c:13"
expect_stdout "= 6"

# The core to blame is selected, whichever thread has noticed.
printf 'run\nprint me\n' >blame
run swemu debug --gdb-script blame ./program 16
expect_status 1
expect_stderr "[deadlock]"
expect_stdout "Stopped at a fault, in cg0-core9"
expect_stdout "= 9"

printf 'run\ncontinue\nprint me\n' >crash
run swemu debug --gdb-script crash ./program 8
expect_status 1
expect_stderr "slave.c:19: error: abort called"
expect_stdout "= 3"

# One rank of several, which still takes part in MPI.
printf 'break master.c:22\nrun\nprintf "gdb sees rank %%d and [%%s]\\n", rank, argv[2]\ncontinue\n' >rank
run swemu debug --rank 2 --gdb-script rank env bsub -I -b -n 3 ./program 32 "a  \$b *"
expect_status 0
expect_stdout "gdb sees rank 2 and [a  \$b *]"
expect_equal "$(grep -c 'rank . finished' "$stdout")" 3

# In a shell that srun has started.
echo run >plain
for ranks in 1 2; do
    run env SLURM_JOBID=7 SLURM_NODELIST=localhost SLURM_TASKS_PER_NODE=1 SLURM_STEP_ID=0 SLURM_PROCID=0 \
        swemu debug --gdb-script plain bsub -I -b -n $ranks ./program 32
    expect_status 0
    expect_equal "$(grep -c 'rank . finished' "$stdout")" $ranks
done

# Leaving gdb ends the job, though the other ranks wait for this one.
printf 'break main\nrun\nadvance 22\n' >leave
run swemu debug --rank 1 --gdb-script leave bsub -I -b -n 2 ./program 32
expect_status 0
expect_lacks "$stdout" finished
if gdb -nx -batch -ex 'python gdb.BreakpointLocation' 2>/dev/null; then
    expect_lacks "$stdout" "in main ()"
fi

echo "print no_such_variable" >wrong
run swemu debug --gdb-script wrong ./program 32
expect_status 2
expect_stderr "wrong:1"

run swemu debug sh -c './program 32'
expect_stderr "gdb was not started"

run swemu debug --rank 2 bsub -n 2 ./program
expect_status 2
expect_stderr "this job's last rank is 1"

# At a terminal, Ctrl-C belongs to gdb.
run on_terminal "(gdb)" $'\003' "Quit" $'break slave.c:14\n' "(gdb)" $'run\n' "hit Breakpoint 1" $'delete 1\ncontinue\n' \
    "exited normally" $'quit\n' -- env TERM=dumb swemu debug --rank 1 bsub -I -b -n 2 ./program 32
expect_status 0
expect_stdout "rank 0 finished"
expect_no_temporary_files
