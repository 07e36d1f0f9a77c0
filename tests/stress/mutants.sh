#!/bin/bash
# Drops each wait and barrier of the SW26010-Pro's correct programs in turn. Each mutant must draw a new finding.
# The long form takes every program, and also drops the waits that are marked "not for order". Those must draw none.
. "$SWEMU_TESTS/stress/lib.sh"

caught=0
equivalent=0
wrong=()

findings() {
    run swemu check --timeout 60 bsub -I -b -n 1 -cgsp 64 "$@"
    sed -nE 's/^([^ ]+ (error|warning)): .* (\[[a-z-]+\])$/\1 \3/p' "$stderr" | sort -u >found
}

# mutate NAME JOB FILE...: in the words of JOB, FUNCTION stands for the function that loses its wait.
mutate() {
    local name=$1 job=$2 line function need words flags=() last_job=
    if [[ -z ${STRESS_LONG-} && $name =~ ^(barrier_scopes|cxx_.*|assembly-.*|locks|fortran_launch|groups|course|template)$ ]]; then
        return
    fi
    mkdir -p "$name/sources"
    cp "${@:3}" "$name/sources"
    cd "$name/sources"
    python3 "$SWEMU_TESTS/data/check/drop_waits.py" slave.* >../waits
    [ -n "${STRESS_LONG-}" ] || sed -i '/optional$/d' ../waits
    cd ..
    if [ -s waits ]; then
        cp "$SWEMU_TESTS"/data/check/dropped/* sources
        [ -e sources/slave.f90 ] || rm sources/slave_dropped.c
        [ ! -e sources/cflags ] || read -ra flags <sources/cflags
        build_pro_program sources -w "${flags[@]}"
    fi
    while read -r -u 3 line function need; do
        read -ra words <<<"${job//FUNCTION/$function}"
        if [ "${words[*]}" != "$last_job" ]; then
            findings "${words[@]}"
            expect_status 0
            mv found usual
            last_job=${words[*]}
        fi
        DROPPED_LINE=$line findings "${words[@]}"
        comm -13 usual found >new
        echo "$name:$line ($need): $(paste -sd' ' new)"
        if [ "$need" = needed ] && grep -qvE 'timeout|crash' new; then
            caught=$((caught + 1))
        elif [ "$need" = optional ] && [ ! -s new ]; then
            equivalent=$((equivalent + 1))
        else
            wrong+=("$name:$line")
        fi
    done 3<waits
    cd ..
}

for folder in "$SWEMU_TESTS"/programs/pro/*/; do
    # A program that is only run, and never checked, may race on purpose.
    ! grep -qs '^run' "$folder/verb" || continue
    mutate "$(basename "$folder")" "$(cat "$folder/bsub-flags" 2>/dev/null || true) ./program" "$folder"/*
done
data=$SWEMU_TESTS/data/pro
mutate protocols "./program FUNCTION" "$data"/protocols/*
mutate memory "-ldm_share_mode 0 -ldm_share_size 4 ./program FUNCTION 4" "$data"/memory/*
mutate groups "-mpecg 6 ./program 1000" "$data"/groups/*
mutate transfers "./program 1" "$data"/transfers/*
examples=$SWEMU_SOURCE/examples
mutate example ./program "$examples"/pro/*.[ch]
mutate template ./program "$SWEMU_SOURCE"/cli/template/{master.c,kernel.h,sw26010pro/slave.c}
mutate course ./program "$examples"/course/{*.h,15-sw26010pro/{master.c,data.h}} "$examples"/course-solutions/15-*/slave.c

echo "$caught mutants are caught, and $equivalent are equivalent"
last_run=
expect_equal "${wrong[*]}" ""
[ "$caught" -ge "$(size 20 60)" ] || fail "only $caught waits were found"
