#!/bin/bash
# The HTML report in Firefox.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/page.bash"

test_page firefox firefox-esr
