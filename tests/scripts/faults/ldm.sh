#!/bin/bash
# A kernel that does not fit in LDM, frees wrongly, or crashes.
. "$SWEMU_TESTS/data/faults/lib.sh"

build_faulty ldm

expect_fault big_array ldm-overflow "tile (40000 bytes)" "statics 32768 + heap 0 + stack 0"
expect_fault big_vla ldm-overflow "tile (32800 bytes)" "cores 60-63"
expect_fault huge_array ldm-overflow
expect_fault deep ldm-overflow "level (1024 bytes)" "stack 32256"
expect_no_fault shallow
expect_fault endless ldm-overflow "calls go too deep"
expect_fault by_value ldm-overflow "frame (at least 32"
expect_fault long_chain ldm-overflow "frame (at least 16 bytes)"
expect_no_fault short_chain
expect_fault small_arrays ldm-overflow "frame (at least 144 bytes)"
expect_fault heap_full ldm-overflow "40000 bytes" "it is used here"
expect_fault free_twice ldm-bad-free "free already"
expect_fault free_static ldm-bad-free "ldm_free of table"
expect_fault free_wrong_size ldm-bad-free "the block has 640"

expect_fault wild_store crash "at address 0x10" "cores 3-4" "$(place_of wild_caller): note: called from wild_store"
expect_stdout "about to crash"
expect_fault long_overrun crash "past the end of LDM"
expect_no_fault overrun_local
expect_fault null_call crash "where there is no code"
expect_fault wild_memcpy crash "segmentation fault"
expect_fault failed_assert crash "abort called" "core 7"
if [ "$(uname -m)" = x86_64 ]; then
    expect_fault divide crash "division by zero"
fi

job=(-I -n 1 -cgsp 64)
expect_no_fault big_array
expect_no_fault long_chain
expect_fault endless crash
