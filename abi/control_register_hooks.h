/* The calls that stand for the SW26010-Pro's instructions rcid, rfpcr and wfpcr. The rules at the top of
 * abi/hooks.h hold for them too. */
#ifndef SWEMU_ABI_CONTROL_REGISTER_HOOKS_H
#define SWEMU_ABI_CONTROL_REGISTER_HOOKS_H

#include <stdint.h>

#pragma GCC visibility push(default)

uint64_t swemu_master_id(void);

/* A slave's floating-point control register. The rounding mode passes through the program's own calls, as in
 * swemu_read_fpcr(fegetround()) and fesetround(swemu_write_fpcr(value)), because only a program that imports
 * <fenv.h> gets a floating-point state for each core. */
uint64_t swemu_read_fpcr(int host_rounding);
int swemu_write_fpcr(uint64_t value);

#pragma GCC visibility pop

#endif
