#!/bin/bash
# Each transfer that the machine refuses stops the job, at the line that issued it.
. "$SWEMU_TESTS/data/faults/lib.sh"

build_faulty dma

expect_fault odd_ldm dma-unaligned "LDM address tile+2" "in odd_ldm, rank 0, cores 0-63"
expect_fault odd_memory dma-unaligned "main-memory address field+1"
expect_fault odd_size dma-unaligned "size of 62 bytes"
expect_fault odd_block dma-unaligned "block size of 6 bytes"
expect_fault odd_stride dma-unaligned "stride of 10 bytes"
expect_fault odd_row dma-unaligned "multiple of 128"
expect_fault empty dma-size "of 0 bytes" "cores 50-63"
expect_fault negative dma-size "of -64 bytes"
expect_fault physical dma-descriptor "physical address"
expect_fault bad_op dma-descriptor "operation 9"
expect_fault bad_mode dma-descriptor "mode 7"
expect_fault broadcast_put dma-descriptor "put in a broadcast mode"
expect_fault no_mask dma-descriptor "mask of 0" "core 0"
expect_fault past_ldm dma-past-ldm "tile has 1024 bytes"
expect_fault from_malloc dma-not-ldm "is in main memory"
expect_fault from_static dma-not-ldm "shared_tile is in main memory"
expect_fault swapped dma-not-ldm "look swapped"
expect_fault static_reply dma-reply "shared_reply is in main memory"
expect_fault odd_reply dma-reply "tile+793 is not 4-byte aligned"
expect_fault no_reply dma-reply
expect_fault null_put dma-unmapped
expect_fault unmapped dma-unmapped "cores 32-63"

expect_no_fault on_stack
job=(-I -n 1 -cgsp 64)
expect_fault on_stack dma-not-ldm "row is on the stack" "bsub -b"

job=(-I -b -n 3 -cgsp 64)
expect_fault empty dma-size
