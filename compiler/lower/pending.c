/* Stands in for phases that are not written yet. Delete each function when the real one lands. */
#include "compiler/observe/observe.h"

#include <glib.h>

void observe_accesses(const struct unit *unit G_GNUC_UNUSED, LLVMModuleRef module G_GNUC_UNUSED)
{
}
