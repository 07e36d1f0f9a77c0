#!/bin/bash
# The reports merge the ranks' times: the slowest is the headline, and waiting in MPI hides no imbalance.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/json.bash"

build_program "$SWEMU_TESTS/data/profile/uneven"
set_times="python3 $SWEMU_TESTS/data/profile/set_rank_times.py"

run swemu profile bsub -I -b -n 2 ./program 4000
expect_stderr "The slowest rank, 1, spends about "

run swemu profile --json two.json --trace two.trace sh -c "bsub -I -b -n 2 ./program 4000 && $set_times"
expect_status 0
expect_stderr "program takes about 14.0 ms on the SW26010 (rank 1, the slowest of 2)"
expect_stderr "master 3.00 ms (21%), kernels 2.00 ms (14%), MPI 9.00 ms (64%)"
expect_stderr "50% of that time rests on guessed constants; 10% is scaled from the host's CPU time"
expect_stderr "imbalance 1.25; rank 1 is the busiest"
expect_stderr "0   13.0 ms   2.00 ms   1.00 ms   10.0 ms  |mmKKK......................mmm  |"
expect_json two.json '1.25 < smooth["estimates"]["rank_imbalance"] < 4 / 3 and tick["estimates"]["rank_imbalance"] == 1' \
    '[(p["name"], p["cycles"], p["slowest_rank"], p["imbalance"]) for p in all_of["programs"]] == [
        ("program", 14 * 1450000, 1, 1.25)]' \
    'all_of["programs"][0]["ranks"][1]["track"][1] == [1450000, 3 * 1450000, "kernels", "smooth"]'
expect_json two.trace '[round(event["dur"]) for event in all_of["traceEvents"] if event["name"] == "join smooth"
    ] == [1000, 2000]'

# A program's runs add up, and different programs stay apart.
cp program other
run swemu profile --compare two.json --json runs.json sh -c "./program 1 && ./program 1 && ./other 1 && $set_times"
expect_status 0
expect_stderr "program takes about 26.0 ms on the SW26010 for 2 runs"
expect_stderr "other takes about 13.0 ms"
expect_stderr "program program: 14.0 ms -> 26.0 ms (+85.7%)"
expect_json runs.json 'all_of["programs"][1]["ranks"][0]["track"][4][:2] == [13 * 1450000, 14 * 1450000]'
