/* The main-memory side of a transfer, as the history gets to know it. */
#include "check/flight.h"

#include "check/agent.h"

struct visit {
    struct agent *agent;
    struct flight *flight;
    struct deed deed;
};

static void widen_span(const struct piece *piece, void *context)
{
    struct flight *flight = context;
    flight->low = piece->memory < flight->low ? piece->memory : flight->low;
    flight->high = piece->memory + piece->bytes > flight->high ? piece->memory + piece->bytes : flight->high;
}

void footprint_find_span(const struct core *core, struct flight *flight)
{
    const struct transfer *transfer = &flight->transfer;
    flight->low = transfer->memory;
    flight->high = transfer->memory + transfer->bytes;
    if (transfer_is_strided(transfer) && transfer->mode == MODE_PE && transfer->gap_bytes > 0) {
        flight->high += (ptrdiff_t)((transfer->bytes - 1) / transfer->block_bytes) * transfer->gap_bytes;
    } else if (transfer_is_strided(transfer)) {
        flight->high = flight->low;
        transfer_visit(core, transfer, widen_span, flight);
    }
}

static void record_piece(const struct piece *piece, void *context)
{
    struct visit *visit = context;
    visit->deed.content = (struct content){CONTENT_COPY, (uintptr_t)piece->ldm};
    history_record(visit->agent->history, &visit->deed, piece->memory, piece->bytes);
}

static void learn_piece(const struct piece *piece, void *context)
{
    const struct visit *visit = context;
    for (size_t i = 0; i < piece->bytes; i += WORD_BYTES) {
        history_learn(visit->agent->history, &visit->agent->clock, piece->memory + i);
    }
}

static void share_piece(const struct piece *piece, void *context)
{
    const struct visit *visit = context;
    history_share_put(visit->agent->history, visit->flight->put, piece->memory, piece->bytes);
}

/* Visits a get's main memory once, however many cores receive it. */
static void visit_get(struct visit *visit, void (*visit_piece)(const struct piece *piece, void *context))
{
    struct transfer transfer = visit->flight->transfer;
    if (!transfer_is_strided(&transfer)) {
        visit_piece(&(struct piece){.memory = transfer.memory, .bytes = transfer.bytes}, visit);
        return;
    }
    transfer.mode = transfer.mode == MODE_BCAST  ? MODE_PE
                    : transfer.mode == MODE_BROW ? MODE_ROW
                                                 : transfer.mode;
    transfer_visit(visit->agent->core, &transfer, visit_piece, visit);
}

void footprint_record_get(struct agent *agent, struct flight *flight)
{
    struct knowledge *knowledge = flight->issued.knowledge;
    struct visit visit = {agent, flight,
                          .deed = {.site = flight->transfer.site,
                                   .moment = {knowledge, flight->finished, agent->core->number},
                                   .flags = DEED_DMA,
                                   .serial = knowledge->serial}};
    visit_get(&visit, record_piece);
}

void footprint_take_for_poll(struct agent *agent, struct flight *flight)
{
    flight->polls = true;
    master_catch_up(team_of(agent));
    visit_get(&(struct visit){.agent = agent, .flight = flight}, learn_piece);
}

void footprint_share_put(struct agent *agent, struct flight *flight)
{
    transfer_visit(agent->core, &flight->transfer, share_piece,
                   &(struct visit){.agent = agent, .flight = flight});
}

void footprint_record_put(struct core *core, struct transfer *transfer)
{
    struct flight *flight = transfer->listener_data;
    if (flight && flight->put && !flight->retired) {
        struct visit visit = {agent_of(core), flight,
                              .deed = {.site = transfer->site,
                                       .moment = flight->issued,
                                       .flags = DEED_WRITES | DEED_DMA,
                                       .put = flight->put,
                                       .serial = flight->serial}};
        transfer_visit(core, transfer, record_piece, &visit);
    }
}
