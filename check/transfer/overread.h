/* Tells a get that was rounded up to a tile from a real race. The end of each get is watched, to learn how
 * much of it the core uses. A race on the rest is held back: it is an error if the core comes to use those
 * bytes, and a warning if it never does. For a strided get, the same goes for the end of its blocks. */
#ifndef SWEMU_CHECK_TRANSFER_OVERREAD_H
#define SWEMU_CHECK_TRANSFER_OVERREAD_H

#include "check/transfer/pending.h"

/* A get into the core's own LDM has ended. */
void overread_watch(struct transfer_state *state, const struct pending_transfer *get);

/* For an access to a word with MARK_REMOTE. */
void overread_note_access(struct transfer_state *state, const struct checked_access *access);

struct overread_race {
    site_t get_site;
    const char *address;
    site_t write_site;
    int writer;
    bool is_put;
};

/* Returns whether the race with one of this core's gets is left to this file to report. */
bool overread_defers(struct transfer_state *state, struct overread_race race);

/* The kernel has been joined, so what has not been used never will be. */
void overread_finish(struct transfer_state *state);

#endif
