#!/bin/bash
# Where a job's output goes, and the status that it ends with.
. "$SWEMU_TESTS/harness/lib.sh"

for ranks in 1 2; do
    echo earlier >log
    run bsub -n $ranks -q q_sw_share -o log sh -c 'echo out; echo err >&2'
    expect_status 0
    grep -qx 'Job <[0-9]*> has been submitted to queue <q_sw_share>' "$stdout"
    expect_equal "$(wc -l <"$stdout") $(wc -c <"$stderr")" "1 0"
    expect_equal "$(head -n 1 log) $(grep -c '^out$' log) $(grep -c '^err$' log)" "earlier $ranks $ranks"

    rm log
    run bsub -I -n $ranks -o log sh -c 'echo out; echo err >&2'
    expect_equal "$(uniq "$stdout") $(uniq "$stderr") $(sort -u log | xargs)" "out err err out"

    run bsub -n $ranks -o log sh -c 'exit 5'
    expect_status 5
    expect_stderr "its output is in log"

    run bsub -I -n $ranks sh -c 'echo my fault >&2; exit 3'
    expect_status 3
    expect_equal "$(grep -v '^bsub: rank . of sh ended with status 3$' "$stderr" | uniq)" "my fault"

    run bsub -I -n $ranks sh -c 'kill -SEGV $$'
    expect_status 139
    expect_stderr "signal 11 (Segmentation fault)"

    run bsub -n $ranks -o /dev/full echo precious
    expect_status 1
    expect_stderr "cannot write to '/dev/full': No space left on device"
    expect_stdout precious
done

run bsub -n 3 sh -c 'printenv OMPI_COMM_WORLD_RANK | grep -qv 2 || exit 4'
expect_equal "$status $(cat "$stderr")" "4 bsub: rank 2 of sh ended with status 4"

run sh -c 'bsub -n 2 echo precious >/dev/full'
expect_status 1
expect_stderr "cannot write the job's output: No space left on device"

run bsub -o nowhere/log touch ran
expect_status 2
expect_stderr "cannot write to 'nowhere/log': No such file"
[ ! -e ran ] || fail "the job ran without its output file"

# Much output, with every byte value, comes through whole.
head -c 3000000 /dev/urandom >bytes
run bsub -I -o copy cat bytes
cmp bytes copy
cmp bytes "$stdout"

# mpirun's banners are taken out even when they come in pieces, and a program's own rules stay.
mkdir fake
cat >fake/mpirun <<'END'
#!/bin/sh
rule=--------------------------------------------------
printf '%s\nmine\n%s\n' $rule $rule >&2
echo "prterun detected that one or more processes exited with non-zero status," >&2
printf '%s\n---' $rule >&2
END
chmod +x fake/mpirun
run env PATH="$PWD/fake:$PATH" bsub -n 2 true
expect_equal "$(tr -s - <"$stderr")" $'-\nmine\n-'

# A reader that leaves ends the job, as in any pipeline.
for flags in "-n 1" "-n 1 -o /dev/null" "-n 2"; do
    # shellcheck disable=SC2086
    expect_equal "$({ env --default-signal=PIPE bsub -I $flags sh -c 'while echo y; do sleep 0.01; done' || true; } |
        head -n 1)" y
done
expect_no_temporary_files
