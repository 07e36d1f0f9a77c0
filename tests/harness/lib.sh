# shellcheck shell=bash
# What every test script starts with. Any command that fails ends the test; `run` is for those that may.
set -Eeuo pipefail
trap 'echo "FAILED: ${BASH_SOURCE[0]}:$LINENO: $BASH_COMMAND" >&2' ERR

stdout=$TEST_SCRATCH/stdout
stderr=$TEST_SCRATCH/stderr
status=0
last_run=

excerpt() {
    if [ ! -s "$1" ] || grep -qI '' "$1"; then
        sed 100q "$1"
    else
        echo "($(wc -c <"$1") bytes that are not text)"
    fi
}

fail() {
    echo "FAILED: ${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    if [ -n "$last_run" ]; then
        echo "--- last run, with status $status: $last_run"
        echo "--- its stdout"
        excerpt "$stdout"
        echo "--- its stderr"
        excerpt "$stderr"
    fi >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

# run COMMAND...: leaves its status in $status, and its output in the files $stdout and $stderr.
run() {
    last_run=$*
    status=0
    "$@" >"$stdout" 2>"$stderr" || status=$?
}

expect_status() {
    [ "$status" -eq "$1" ] || fail "expected status $1, not $status"
}

expect_failure() {
    [ "$status" -ne 0 ] || fail "expected a status other than 0"
}

# expect_contains FILE TEXT and expect_lacks FILE TEXT take fixed text.
expect_contains() {
    grep -qaF -e "$2" "$1" || fail "$(basename "$1") lacks: $2"
}

expect_lacks() {
    [ -e "$1" ] || fail "there is no file $1"
    ! grep -qaF -e "$2" "$1" || fail "$(basename "$1") holds: $2"
}

expect_stdout() {
    expect_contains "$stdout" "$1"
}

expect_stderr() {
    expect_contains "$stderr" "$1"
}

# expect_equal ACTUAL EXPECTED
expect_equal() {
    [ "$1" = "$2" ] || fail "expected '$2', not '$1'"
}

# eventually COMMAND...: waits until the command succeeds.
eventually() {
    local deadline=$((SECONDS + 60))
    until "$@"; do
        [ "$SECONDS" -lt "$deadline" ] || fail "this never held: $*"
        sleep 0.05
    done
}

# has_ended PID...: a zombie has.
has_ended() {
    local id
    for id; do
        [[ $(ps -o stat= -p "$id" || true) != [A-Y]* ]] || return 1
    done
}

# Open MPI 5 leaves empty folders of its own.
expect_no_temporary_files() {
    expect_equal "$(find "$TMPDIR" -mindepth 1 ! \( -type d -path "$TMPDIR/ompi.*" \); find . -name '.swemu-*')" ""
}

# on_terminal [TEXT KEYS]... -- COMMAND...: see terminal.py.
on_terminal() {
    python3 "$SWEMU_TESTS/harness/terminal.py" "$@"
}

# build_program FOLDER [flags...]: copies a Sunway program's files here, and builds them into ./program.
build_program() {
    if [ "$(cat "$1/chip" 2>/dev/null)" = sw26010pro ]; then
        build_pro_program "$@"
        return
    fi
    local source linker=mpicc objects=()
    cp -R "$1/." .
    shift
    for source in master* slave*; do
        case $source in
        master*.c) sw5cc -host -msimd "$@" -c "$source" -o "$source.o" ;;
        master*.cpp) sw5CC -host -msimd "$@" -c "$source" -o "$source.o" ;;
        master*.f90) sw5f90 -host "$@" -c "$source" -o "$source.o" ;;
        slave*.[cSs]) sw5cc -slave -msimd "$@" -c "$source" -o "$source.o" ;;
        slave*.f90) sw5f90 -slave "$@" -c "$source" -o "$source.o" ;;
        *) continue ;;
        esac || return
        case $source in
        *.cpp) linker=mpiCC ;;
        *.f90) linker=mpif90 ;;
        esac
        objects+=("$source.o")
    done
    "$linker" "${objects[@]}" "$@" -o program
}

build_pro_program() {
    local source side linker=swgcc objects=()
    cp -R "$1/." .
    shift
    for source in master* slave*; do
        side=-mhost
        [[ $source == master* ]] || side=-mslave
        case $source in
        *.c) swgcc "$side" -msimd -O2 "$@" -c "$source" -o "$source.o" ;;
        *.cpp) linker=swg++ && swg++ "$side" -msimd -O2 "$@" -c "$source" -o "$source.o" ;;
        *.f90) linker=swgfortran && swgfortran "$side" -O2 "$@" -c "$source" -o "$source.o" ;;
        *) continue ;;
        esac || return
        objects+=("$source.o")
    done
    "$linker" -mhybrid "${objects[@]}" "$@" -o program
}
