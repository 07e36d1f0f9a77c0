/* Describes memory for a finding's text, by variable or allocation site. The text never holds an address,
 * which would differ from run to run. */
#ifndef SWEMU_CHECK_BASE_WORDING_H
#define SWEMU_CHECK_BASE_WORDING_H

#include "abi/finding.h"
#include "check/base/access.h"
#include "check/base/block.h"
#include "ldm/object.h"

/* Returned by value, so that `wording_object(address).text` can stand among the arguments of a format. */
struct words {
    char text[160];
};

/* "tile", "the block from ldm_malloc at slave.c:12" */
struct words wording_ldm_object(const struct ldm_object *object);
struct words wording_block(const struct memory_block *block);
struct words wording_object(const char *address);

/* "tile", "byte 16 of tile" */
struct words wording_address(const char *address);

/* "read of tile[2]", "get into byte 16 of tile"; of the object that the access has as its base, if given. */
struct words wording_access(const struct checked_access *access, const struct ldm_object *object);

/* Adds the note that says where a transfer was issued. */
void wording_note_issue(struct finding *finding, const struct transfer *transfer);

void wording_note_object(struct finding *finding, const struct ldm_object *object);

#endif
