/* Lists of strings that bsub and its ranks leave for one another, as files in the folder that SWEMU_JOB
 * names. A list appears whole or not at all. */
#ifndef SWEMU_CLI_BSUB_MAILBOX_H
#define SWEMU_CLI_BSUB_MAILBOX_H

void mailbox_post(const char *name, char *const *strings);

/* NULL if there is none yet. Free it with g_strfreev. */
char **mailbox_read(const char *name);

#endif
