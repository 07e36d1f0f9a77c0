#!/bin/bash
# Slow kernels, a busy machine and a job that is stopped and continued are not deadlocks.
. "$SWEMU_TESTS/stress/lib.sh"

mkdir slow random
(cd slow && build_program "$SWEMU_TESTS/data/stress/slow")
(cd random && build_program "$SWEMU_TESTS/data/stress/random")

for workers in $(size 2 "1 2 64"); do
    run swemu run --workers "$workers" slow/program "$(size 1000 10000)"
    expect_status 0
    expect_stdout "64 cores finished"
done

cpu=$(first_cpus 1)
rivals=()
trap 'kill "${rivals[@]}"' EXIT
for _ in $(seq "$(size 3 8)"); do
    taskset -c "$cpu" bash -c 'while :; do :; done' &
    rivals+=($!)
done

# interrupted COMMAND...: freezes the command for most of its life, as a laptop's lid or a debugger would.
interrupted() {
    "$@" &
    local job=$! seconds
    for seconds in 0.1 0.3 "$(size 0.1 5)"; do
        sleep 0.2
        kill -STOP "$job" 2>/dev/null || break
        sleep "$seconds"
        kill -CONT "$job" 2>/dev/null || break
    done
    wait "$job"
}

kernels=$(size 3 100)
for workers in $(size "2 64" "1 2 8 64"); do
    run interrupted env SWEMU_WORKERS="$workers" taskset -c "$cpu" slow/program "$(size 200 3000)"
    expect_status 0
    expect_stdout "64 cores finished"
    run interrupted env SWEMU_WORKERS="$workers" taskset -c "$cpu" random/program "$STRESS_SEED" "$kernels"
    expect_agreement "$kernels"
done
