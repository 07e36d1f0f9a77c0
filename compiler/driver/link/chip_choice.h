/* Settles which chip a link is for. A slave object is for one chip, and so is a command such as sw5cc or
 * swgcc; these must all agree. Master objects link with either chip, and decide only when nothing else does.
 */
#ifndef SWEMU_COMPILER_DRIVER_LINK_CHIP_CHOICE_H
#define SWEMU_COMPILER_DRIVER_LINK_CHIP_CHOICE_H

#include "compiler/driver/command/request.h"

/* Start with all zeros. */
struct chip_choice {
    const struct chip *chip; /* of the slave objects, or NULL */
    const char *witness;     /* the first of them */
    bool has_pro_master;
    bool master_flushes_denormals;
    bool slaves_flush_denormals;
};

/* Reads an object or an archive, and fails on a mixture. `label` names it to the user, and must outlast
 * `choice`. */
bool chip_choice_add(struct chip_choice *choice, const struct request *request, const char *path,
                     const char *label);

/* Sets the request's chip. If only master objects speak for it, it is settled only once `is_final`. */
void chip_choice_apply(const struct chip_choice *choice, struct request *request, bool is_final);

/* The file to link for the SW26010-Pro in place of `path`: itself, or a copy with each object replaced by its
 * variant for that chip (see compile/either_chip.h). Returns NULL after saying why there is none. */
const char *chip_choice_pro_variant(const char *path, const char *label);

/* Adds to a link command what tells the runtime of -mftz. */
void chip_choice_add_flush_marks(const struct chip_choice *choice, GPtrArray *command);

#endif
