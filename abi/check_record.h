/* What a checked process leaves in SWEMU_RESULTS for the swemu command: a file of fields that each end with
 * NUL. After RECORD_HEADER and the rank come any number of entries:
 *
 *     RECORD_FINDING   kind, severity, place, message, help, cores, count, and then a place and a text for
 *                      each note. A place is a file, a function and a line.
 *     RECORD_PEAK      bytes of LDM that a core has had in use
 *     RECORD_FINISHED
 *
 * A finding may come twice, the second time with more cores. */
#ifndef SWEMU_ABI_CHECK_RECORD_H
#define SWEMU_ABI_CHECK_RECORD_H

#define RECORD_PREFIX "check-"
#define RECORD_HEADER "swemu check record 1"
#define RECORD_FINDING "finding"
#define RECORD_PEAK "peak"
#define RECORD_FINISHED "finished"

#define SUMMARY_FORMAT "swemu check: %u error%s, %u warning%s%s; peak LDM use %zu of %zu bytes\n"

#endif
