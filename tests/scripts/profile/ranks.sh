#!/bin/bash
# The reports merge the ranks' times: the slowest is the headline, and each kernel shows their imbalance.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/json.bash"

build_program "$SWEMU_TESTS/data/profile/uneven"

run swemu profile --json two.json bsub -I -b -n 2 ./program 4000
expect_status 0
expect_stderr "The slowest rank, 1, spends about "
expect_json two.json '1.25 < smooth["estimates"]["rank_imbalance"] < 4 / 3 and tick["estimates"]["rank_imbalance"] == 1'
