/* Finds a core's own accesses and transfers that conflict with one of its pending transfers, and transfers
 * that leave their block of main memory or are never waited for. */
#ifndef SWEMU_CHECK_TRANSFER_HAZARD_H
#define SWEMU_CHECK_TRANSFER_HAZARD_H

#include "check/transfer/pending.h"

/* For an access to LDM with these marks. */
void hazard_check_ldm(struct transfer_state *state, const struct checked_access *access, unsigned marks);

/* For a store to main memory. */
void hazard_check_store(struct transfer_state *state, const struct checked_access *access);

void hazard_check_memory(struct transfer_state *state, const struct pending_transfer *pending,
                         const struct pointer_origin *origin);
void hazard_object_destroyed(struct transfer_state *state, const struct ldm_object *object, site_t site);
void hazard_kernel_end(struct transfer_state *state);

#endif
