/* A fuzz target feeds one input to one parser, and aborts if a promise of that parser is broken. It is linked
 * with libFuzzer or with replay.c. */
#ifndef SWEMU_TESTS_FUZZ_TARGET_H
#define SWEMU_TESTS_FUZZ_TARGET_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

#endif
