# shellcheck shell=bash

# test_page BROWSER COMMAND: writes the reports that page_test.py opens, and runs it.
test_page() {
    command -v "$2" >/dev/null || skip "there is no $2"
    command -v pdftotext >/dev/null || skip "there is no pdftotext (poppler-utils)"
    /usr/bin/python3 -c 'import websocket' 2>/dev/null || skip "there is no python3-websocket"

    mkdir 'a<b>&c'
    (cd 'a<b>&c' && build_program "$SWEMU_TESTS/data/profile/growing" && mv program '<i>program')
    run swemu profile --html markup.html './a<b>&c/<i>program' 2 16384
    expect_status 0
    ! grep -E '(src|href)="|https?:|@import|url\(' markup.html || fail "the page refers to something outside"

    # Tuning makes `smooth` cheaper than `tick`.
    build_program "$SWEMU_TESTS/data/profile/uneven"
    run swemu profile --html first.html --json first.json bsub -I -b -n 2 ./program 4000
    expect_status 0
    run swemu profile --html tuned.html --compare first.json bsub -I -b -n 2 ./program 200
    expect_status 0
    PYTHONPATH=$SWEMU_TESTS/harness /usr/bin/python3 -B "$SWEMU_TESTS/scripts/profile/page_test.py" "$1"
}
