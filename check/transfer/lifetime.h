/* Checks that a local or a heap block exists on another core for as long as a transfer may reach it there.
 * Before and after that time its bytes may belong to something else. The caller must hold the serial lock. */
#ifndef SWEMU_CHECK_TRANSFER_LIFETIME_H
#define SWEMU_CHECK_TRANSFER_LIFETIME_H

#include "check/transfer/pending.h"

/* A transfer that reaches another core's LDM at `address`. */
struct lifetime_use {
    site_t site;
    int issuer;
    const char *address;
};

void lifetime_note_begin(struct transfer_state *owner, const struct ldm_object *object);

/* Notes a transfer whose issue is not ordered after the beginning of the owner's object. */
void lifetime_check_begin(const struct transfer_state *owner, struct lifetime_use use,
                          struct timestamp issued);

/* The object ends, and the transfer is not known to be over. */
void lifetime_check_end(const struct transfer_state *owner, struct lifetime_use use,
                        const struct ldm_object *object);

/* Reports those transfers, unless an error has been reported for them: the same missing wait causes both. */
void lifetime_finish(void);

#endif
