/* The mark that Windows editors put at the start of a UTF-8 file. Whatever reads a user's file itself, and
 * not through clang, must pass over it. */
#ifndef SWEMU_COMPILER_BYTE_ORDER_MARK_H
#define SWEMU_COMPILER_BYTE_ORDER_MARK_H

#include <string.h>

/* Its length if the text begins with it, and otherwise 0. */
static inline size_t byte_order_mark_bytes(const char *text, size_t bytes)
{
    static const char mark[] = {'\xef', '\xbb', '\xbf'};
    return bytes >= sizeof mark && memcmp(text, mark, sizeof mark) == 0 ? sizeof mark : 0;
}

#endif
