#include "check/message.h"

#include "check/agent.h"
#include "check/findings.h"
#include "check/storage.h"

#include <string.h>

static void make_room(struct inbox *inbox)
{
    if (inbox->first > inbox->count / 2) {
        inbox->count -= inbox->first;
        memmove(inbox->letters, inbox->letters + inbox->first, inbox->count * sizeof *inbox->letters);
        inbox->first = 0;
    }
    inbox->letters = storage_grow(inbox->letters, &inbox->capacity, inbox->count, sizeof *inbox->letters);
}

void message_put(struct core *core, enum swemu_direction direction, uint64_t receivers, site_t site)
{
    struct agent *agent = agent_of(core);
    struct agent *agents = team_of(agent)->agents;
    agent_publish(agent, false);
    struct letter letter = {clock_release(&agent->clock), site};
    letter.sent.knowledge->holders += __builtin_popcountll(receivers) - 1;
    while (receivers) {
        struct inbox *inbox = &agents[cores_take(&receivers)].inboxes[direction];
        if (inbox->count == inbox->capacity) {
            make_room(inbox);
        }
        inbox->letters[inbox->count++] = letter;
    }
}

void message_got(struct core *core, enum swemu_direction direction, site_t site)
{
    (void)site;
    struct agent *agent = agent_of(core);
    struct inbox *inbox = &agent->inboxes[direction];
    struct moment sent = inbox->letters[inbox->first++].sent;
    if (inbox->first == inbox->count) {
        inbox->first = inbox->count = 0;
    }
    clock_acquire(&agent->clock, sent);
    knowledge_drop(sent.knowledge);
}

void message_check_unread(const struct agent *agent)
{
    for (int direction = SWEMU_ROW; direction <= SWEMU_COLUMN; direction++) {
        const struct inbox *inbox = &agent->inboxes[direction];
        for (size_t i = inbox->first; i < inbox->count; i++) {
            const struct letter *letter = &inbox->letters[i];
            struct finding *finding = findings_open(KIND_MESSAGE_UNREAD, letter->site, letter->sent.agent);
            if (finding) {
                finding_help(finding, "match every put%c with a get%c on each receiver",
                             direction == SWEMU_ROW ? 'r' : 'c', direction == SWEMU_ROW ? 'r' : 'c');
                findings_file(finding,
                              "a message from core %d is never read: core %d ends with %zu in its %s queue",
                              letter->sent.agent, agent->core->number, inbox->count - inbox->first,
                              direction == SWEMU_ROW ? "row" : "column");
            }
        }
    }
}
