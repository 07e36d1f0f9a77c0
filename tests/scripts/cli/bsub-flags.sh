#!/bin/bash
# What bsub's flags do, and what it refuses.
. "$SWEMU_TESTS/harness/lib.sh"

run bsub -I -b -q q_sw_expr -n 1 -np 1 -N 1 -cgsp 16 -share_size 4096 -host_stack 16 -cross_size 0 -cross_size0 9 \
    -host_stack0 16 -priv_size 4 -J name -m 1 -p -pr -perf -debug -allmaster -master -cross -node 941 \
    -sw3run ../sw3run-all -sw3runarg "-a 1" -swrunarg "-P master" printenv SWEMU_CORES SWEMU_LDM_STACK
expect_status 0
expect_equal "$(xargs <"$stdout")" "16 1"
expect_equal "$(cat "$stderr")" ""
expect_equal "$(bsub printenv SWEMU_CORES SWEMU_LDM_STACK | xargs)" "64 0"

run bsub -b -shared -exclu -xmalloc -akernel -perf_float -ro_size 8 -timelimit 00:10:00 -PARSE master -mpecg 6 \
    -cache_size 0 -ldm_share_mode 5 -ldm_share_size 64 -x ONE=1 -x 'TWO=a=b' \
    printenv SWEMU_{GROUPS,CACHE_KB,SHARE_MODE,SHARE_KB} ONE TWO
expect_equal "$(xargs <"$stdout")" "6 0 5 64 1 a=b"
expect_equal "$(swrun -E 8 -i printenv SWEMU_CORES)" 8
echo saved >input
expect_equal "$(echo typed | bsub -I -i input cat) $(bsub -n 2 -i input cat)" "saved saved"

expect_equal "$(bsub -N 2 -np 3 printenv OMPI_COMM_WORLD_RANK | sort | xargs)" "0 1 2 3 4 5"
expect_equal "$(bsub -n 3 -np 1 printenv OMPI_COMM_WORLD_RANK | sort | xargs)" "0 1 2"
expect_equal "$(bsub -n 2 grep Cpus_allowed_list /proc/self/status | uniq)" "$(grep Cpus_allowed_list /proc/self/status)"

if [ "$(ulimit -Hs)" = unlimited ]; then
    ulimit -Ss 8192
    expect_equal "$(bsub -host_stack 256 sh -c 'ulimit -s')" 262144
    expect_equal "$(bsub -host_stack 1 sh -c 'ulimit -s')" 8192
    expect_equal "$(bsub -n 2 -host_stack 16 -host_stack0 32 sh -c 'ulimit -s' | sort | xargs)" "16384 32768"
fi
run bash -c 'ulimit -s 4096; bsub -host_stack 256 true'
expect_status 0
expect_stderr "the hard limit (ulimit -Hs) allows 4 MB"

# mpirun would act on several of these, and a shell on the others.
words=("" "two words" ":" "--mca" "a" "b" "-n" "\$(touch ran)" "*" "it's" $'new\nline' $'\xb2\xe2' '"' "\\")
printf '[%s]' "${words[@]}" >wanted
cat >"odd : name" <<'END'
#!/bin/sh
printf '[%s]' "$@" >"got-${OMPI_COMM_WORLD_RANK-alone}"
END
chmod +x "odd : name"
bsub "odd : name" "${words[@]}"
bsub -n 2 "./odd : name" "${words[@]}"
for rank in alone 0 1; do
    cmp wanted "got-$rank"
done

expect_equal "$(echo typed | bsub -I cat)" typed
expect_equal "$(echo typed | bsub -I -n 2 cat)" typed
expect_equal "$(printf 'a\nb\n' | while read -r line; do bsub -n 2 echo "$line"; done | xargs)" "a a b b"

run bjobs -w
expect_equal "$status $(wc -c <"$stdout")" "0 0"

# refused STATUS TEXT ARGUMENT...
refused() {
    run bsub "${@:3}"
    expect_status "$1"
    expect_stderr "$2"
    expect_equal "$(grep -c error: "$stderr")" 1
}
refused 2 "unknown option '-cgps'" -cgps 64 true
refused 2 "-cache_size must be one of 0, 32, 128, not '64'" -cache_size 64 true
refused 2 "-ldm_share_mode must be one of 0, 1, 2, 4, 5, not '3'" -ldm_share_mode 3 true
refused 2 "-ldm_share_size must be one of" -ldm_share_size 12 true
refused 2 "-mpecg must be a whole number from 1 to 6" -mpecg 7 true
refused 2 "-np 2 with -mpecg 6 needs 12 core groups" -np 2 -mpecg 6 true
refused 2 "-x takes NAME=VALUE, not 'NAME'" -x NAME true
refused 2 "cannot read the job's input 'absent'" -i absent true
refused 2 "-cgsp must be a whole number from 1 to 64, not '65'" -cgsp 65 true
refused 2 "-n must be a whole number" -n two true
refused 2 "-n needs a value" -n
refused 2 "-q needs a value" -q -n 4 true
refused 2 "no program to run" -I -b
refused 2 "the nodes of -N 1 hold only 6" -N 1 -n 7 true
refused 127 "cannot run './absent': No such file" -n 4 ./absent
refused 126 "it is not executable" -n 4 ./wanted
refused 126 "it is not a file" ./
{ printf '\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\2\0\6\231' && head -c 100 /dev/zero; } >sunway
refused 126 "was built on a Sunway machine" ./sunway

expect_equal "$(PATH=$SWEMU_BUILD/lib/swemu/bin bsub /bin/echo alone)" alone
run env PATH="$SWEMU_BUILD/lib/swemu/bin" bsub -n 2 /bin/true
expect_status 127
expect_stderr "needs Open MPI's mpirun"
expect_stderr "openmpi-bin"
expect_no_temporary_files

expect_equal "$(bsub -I -mpecg 3 printenv RMS_MPE_CGS 2>/dev/null | tail -n 1)" 3
