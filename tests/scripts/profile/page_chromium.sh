#!/bin/bash
# The HTML report in Chromium.
. "$SWEMU_TESTS/harness/lib.sh"
. "$SWEMU_TESTS/scripts/profile/page.bash"

test_page chromium chromedriver
