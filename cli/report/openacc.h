/* Which sources had OpenACC regions, in the programs that a command ran. Both check and profile must name
 * them, since they see nothing of those regions. */
#ifndef SWEMU_CLI_REPORT_OPENACC_H
#define SWEMU_CLI_REPORT_OPENACC_H

#include <glib.h>

/* Their paths, interned, each once and in order. The caller frees the array. */
GPtrArray *openacc_sources(const char *results_dir);

#endif
