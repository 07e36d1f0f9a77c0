/* Makes the runtime that is linked with this folder the SW26010-Pro's. That chip has no register messages, so
 * there is nothing to buffer. */
#include "slave/module.h"

const struct chip *const this_chip = &sw26010pro;

void module_prepare(struct group *group)
{
    (void)group;
}

void module_init_core(void)
{
}

void module_send_all(site_t site)
{
    (void)site;
}

void module_discard(void)
{
}

void module_serve(struct core *core)
{
    (void)core;
}
