/* Gives one finding to all the accesses that conflict with one transfer in the source. The first access is
 * shown, and the rest are counted. */
#ifndef SWEMU_CHECK_BASE_CAUSE_H
#define SWEMU_CHECK_BASE_CAUSE_H

#include "check/base/findings.h"

struct cause {
    enum kind family;   /* kinds that one mistake brings about together share one of their number */
    site_t site;        /* of the transfer */
    const char *buffer; /* in LDM; it tells apart the transfers that one function issues for its callers */
};

/* As findings_open_as, but it also returns NULL if the cause has a finding of that severity already. */
struct finding *cause_open(struct cause cause, enum kind kind, enum severity severity, site_t site,
                           int thread);

/* The same for a load or a store outside an LDM object. One function's loads past one end of it have one
 * cause, and so do its stores. */
struct ldm_object;
struct finding *cause_open_overrun(const struct ldm_object *object, bool writes, bool is_before, site_t site,
                                   int thread);

/* Some repeats of the last overrun will not be seen, so its count is only a lower bound. */
void causes_stop_counting(void);

/* Whether the transfers at the site's line are the cause of an error. */
bool cause_has_error(site_t transfer);

/* Adds the counts to the findings, once, before they are printed. */
void causes_finish(void);

#endif
