/* One rule for each row of kind_table.h. A rule that finds nothing returns an advice without a problem. */
#ifndef SWEMU_CLI_REPORT_PROFILE_ADVICE_RULES_H
#define SWEMU_CLI_REPORT_PROFILE_ADVICE_RULES_H

#include "cli/report/profile/advice/analysis.h"

#define ADVICE(rule, ...) struct advice advise_on_##rule(const struct analysis *analysis);
#include "cli/report/profile/advice/kind_table.h"
#undef ADVICE

#endif
