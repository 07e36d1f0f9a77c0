#!/bin/bash
# No rank outlives a swemu or a bsub that is killed, and bkill stops a job.
. "$SWEMU_TESTS/harness/lib.sh"

# The rank is a script, and the real work is its child.
cat >rank <<'END'
#!/bin/bash
sleep 100 &
echo "$$ $!" >"new.$$" && mv "new.$$" "pids.$$"
wait
END
chmod +x rank

has_started() {
    [ "$(find . -name 'pids.*' | wc -l)" -eq "$1" ]
}
has_no_folder() {
    [ -z "$(find "$TMPDIR" -name '.swemu-*')" ]
}
expect_all_to_end() {
    local ids
    read -ra ids < <(cat pids.* | xargs)
    eventually has_ended "${ids[@]}"
    eventually has_no_folder
    rm pids.*
}

for ranks in 1 2; do
    swemu check sh -c "bsub -I -n $ranks ./rank; touch went-on" &
    eventually has_started $ranks
    kill -KILL $!
    expect_all_to_end
    [ ! -e went-on ] || fail "the script went on"

    bsub -I -n $ranks ./rank &
    eventually has_started $ranks
    kill -KILL $!
    expect_all_to_end
done

# A job that was left in the background on purpose runs on, until bkill.
swemu run sh -c 'bsub -pe_stack 3 -o log ./rank >submitted & until ls pids.*; do sleep 0.05; done' \
    >/dev/null 2>&1
job=$(sed 's/Job <\([0-9]*\)>.*/\1/' submitted)
run bkill "$job"
expect_stdout "Job <$job> is being terminated"
expect_all_to_end

# A process that is no job is left alone.
sleep 100 &
run bkill $!
expect_status 0
expect_stderr "job <$!> is not running"
! has_ended $! || fail "bkill ended another process"
kill $!
run bkill -z
expect_failure
expect_stderr "unknown option '-z'"
