#!/bin/bash
# However a job ends, nothing of it stays behind. SIGQUIT reaches every rank and ends none.
. "$SWEMU_TESTS/harness/lib.sh"

# Each rank leaves a child in another session, and rank 0 is deaf to polite signals.
cat >linger <<'END'
#!/bin/bash
rank=${OMPI_COMM_WORLD_RANK-0}
[ "$rank" -ne 0 ] || trap '' INT TERM HUP
setsid sleep 100 </dev/null >/dev/null 2>&1 &
echo "$$ $!" >"new.$rank" && mv "new.$rank" "pids.$rank"
while [ "$(cat pids.* | wc -l)" -lt "${OMPI_COMM_WORLD_SIZE-1}" ]; do sleep 0.05; done
echo "ready $rank"
[ "$rank" != "${1-}" ] || exit 9
exec sleep 100
END
chmod +x linger

expect_nothing_left() {
    local ids
    read -ra ids < <(cat pids.* | xargs)
    has_ended "${ids[@]}" || fail "a process of the job lives on"
    rm pids.*
    expect_no_temporary_files
}

for ranks in 1 3; do
    run on_terminal "ready 0" $'\003' -- swemu check sh -c "bsub -I -n $ranks ./linger; touch went-on"
    expect_status 130
    [ ! -e went-on ] || fail "the script went on after Ctrl-C"
    expect_nothing_left

    swemu run sh -c "bsub -I -n $ranks ./linger; touch went-on" >log &
    eventually grep -q "ready 0" log
    kill -TERM $!
    run wait $!
    expect_status 143
    rm log
    expect_nothing_left

    run bsub -I -n $ranks ./linger $((ranks - 1))
    expect_status 9
    expect_nothing_left
done

# Ctrl-Z, a command at the prompt, and fg.
echo 'echo waiting; until [ -e resume ]; do sleep 0.05; done' >waiter
run on_terminal "ready>" $'bsub -I -n 2 sh waiter\n' waiting $'\032' Stopped $'touch resume; fg; exit\n' -- \
    env TERM=dumb PS1='ready>' bash --norc
expect_status 0

cat >answer.py <<'END'
import os, signal, sys
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGQUIT])
for word in "ready", "asked":
    os.write(1, f"{word}\n".encode())
    signal.sigwait([signal.SIGQUIT])
END
has_lines() {
    [ "$(grep -c "$1" log)" -eq "$2" ]
}
for ranks in 1 2; do
    job=(swemu check sh -c "bsub -I -n $ranks python3 answer.py && echo survived")
    dialogue=(ready $'\034' asked $'\034')
    [ $ranks -eq 1 ] || dialogue=(ready "" ready $'\034' asked "" asked $'\034')
    run on_terminal "${dialogue[@]}" -- "${job[@]}"
    expect_status 0
    expect_stdout survived
    expect_lacks "$stdout" "Forwarding signal"

    : >log
    "${job[@]}" >log &
    for word in ready asked; do
        eventually has_lines $word $ranks
        kill -QUIT $!
    done
    wait $!
    expect_contains log survived
done
