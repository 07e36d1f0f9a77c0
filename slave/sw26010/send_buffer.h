/* The buffers that hold long runs of register messages. A sender fills one, and its receivers read it there.
 * The cores of a row, or of a column, share their buffers. They often send by turns, and the buffer that was
 * freed last is still in the host's cache. */
#ifndef SWEMU_SLAVE_SW26010_SEND_BUFFER_H
#define SWEMU_SLAVE_SW26010_SEND_BUFFER_H

#include "slave/sw26010/channel.h"

/* A receiver has read a batch when it asks for the next, so its channel's head shows when the buffer is free
 * again, and it never writes here. */
struct send_buffer {
    struct send_buffer *next;    /* of the same row or column */
    bool has_sender;             /* if so, only that core may use the members below */
    uint8_t readers;             /* by position */
    unsigned tickets[CHIP_SIDE]; /* of each reader's last batch from this buffer */
    _Alignas(CACHE_LINE_BYTES) struct swemu_register messages[SWEMU_WINDOW_MESSAGES];
};

/* Gives the running core an empty buffer, in place of one whose messages it has all sent, or of NULL. */
struct send_buffer *send_buffer_replace(struct send_buffer *full, int direction);

#endif
