/* The lines of a checked process's record (abi/record.h). Each has one member:
 *
 *     "finding"    {kind, severity, PLACE, message, help, cores, notes: [{PLACE, text}]}
 *     "peak"       the most bytes of LDM that a core has had in use so far
 *     "finished"   1, once the checks at exit are done
 *
 * PLACE is file, function and line. A finding may come twice, the second time with more cores. */
#ifndef SWEMU_ABI_CHECK_RECORD_H
#define SWEMU_ABI_CHECK_RECORD_H

#define CHECK_RECORD "check"

#define SUMMARY_FORMAT "swemu check: %u error%s, %u warning%s%s; peak LDM use %zu of %zu bytes\n"

#endif
