#include "slave/line.h"

#include "dma/queue.h"
#include "engine/fault.h"
#include "engine/wait.h"
#include "slave/mesh.h"

#include <errno.h>
#include <sys/mman.h>

_Thread_local struct station station;

static struct line *group_lines[CHIP_GROUPS];

void mesh_prepare(struct group *group)
{
    size_t bytes = 2 * CHIP_SIDE * sizeof(struct line);
    void *lines = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (lines == MAP_FAILED) {
        host_failure(errno, "cannot map the queues of the register mesh (is ulimit -v too low?)");
    }
    group_lines[group->number] = lines;
}

static int position_of(const struct core *core, int direction)
{
    return direction == SWEMU_ROW ? core->number % CHIP_SIDE : core->number / CHIP_SIDE;
}

struct line *line_of(const struct core *core, int direction)
{
    return &group_lines[core->group->number][direction * CHIP_SIDE + position_of(core, !direction)];
}

const char *direction_name(int direction)
{
    return direction == SWEMU_ROW ? "row" : "column";
}

void station_adopt(void)
{
    for (int direction = 0; direction < 2; direction++) {
        station.lines[direction] = line_of(this_core, direction);
        station.positions[direction] = (uint8_t)position_of(this_core, direction);
    }
}

/* A wait's value is twice its role, plus its direction. */

static int direction_of(const struct wait *wait)
{
    return (int)(wait->value & 1);
}

static enum role role_of(const struct wait *wait)
{
    return wait->value & 2 ? SENDING : RECEIVING;
}

static enum wait_reach message_reach(struct core *core, const struct wait *wait)
{
    unsigned blocked = PEEK(line_of(core, direction_of(wait))->blocked[role_of(wait)]);
    return blocked >> position_of(core, direction_of(wait)) & 1 ? REACH_CORES : REACH_ENDED;
}

static void message_describe(struct core *core, const struct wait *wait, char text[FINDING_TEXT_BYTES])
{
    (void)core;
    snprintf(text, FINDING_TEXT_BYTES,
             role_of(wait) == SENDING ? "for room to put a register message along the %s"
                                      : "to get a register message from the %s",
             direction_name(direction_of(wait)));
}

static void message_advise(struct core *core, const struct wait *wait, struct finding *finding)
{
    (void)core;
    finding_help(
        finding, "%s",
        role_of(wait) == SENDING
            ? "the receiver is not getting its messages, and the hardware holds only about 10 for it"
            : "every get needs a put in the same direction; a broadcast does not reach its own sender");
}

static bool message_withdraw(struct core *core, const struct wait *wait)
{
    struct line *line = line_of(core, direction_of(wait));
    unsigned own = 1U << position_of(core, direction_of(wait));
    lock_take(&line->lock);
    unsigned blocked = PEEK(line->blocked[role_of(wait)]);
    POKE(line->blocked[role_of(wait)], blocked & ~own);
    lock_give(&line->lock);
    return blocked & own;
}

bool line_enlist(int direction, enum role role, bool is_first_attempt)
{
    if (is_first_attempt && dma_is_pending()) {
        return false;
    }
    struct line *line = station.lines[direction];
    POKE(line->blocked[role], PEEK(line->blocked[role]) | 1U << station.positions[direction]);
    return true;
}

void line_await(int direction, enum role role, bool is_enlisted, site_t site)
{
    static const struct wait_kind message = {1, message_reach, message_describe, message_advise,
                                             message_withdraw};
    if (is_enlisted) {
        core_block(&message, site, 2 * role + direction);
    } else {
        dma_pass_time();
    }
}
