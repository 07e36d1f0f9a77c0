/* Output and `stop` for lowered Fortran. A statement's items are gathered first, since a core may wait while
 * it computes one, and gfortran's library holds a lock from a statement's start to its end. */
#include "abi/fortran.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* The start of st_parameter_dt, as in libgfortran.so.5. */
struct statement {
    int32_t flags;
    int32_t unit;
    const char *file;
    int32_t line;
    void *unused[7];
    const char *format;
    size_t format_bytes;
    size_t advance_bytes;
    const char *advance;
    char library_state[1024]; /* twice what it needs */
};

enum {
    IS_LIST_DIRECTED = 1 << 7,
    HAS_FORMAT = 1 << 12,
    HAS_ADVANCE = 1 << 13,
};

/* Weak, since C programs are not linked with the library. gfortran's object for the same source, which is
 * part of the slave's, refers to what is needed. */
#define LIBRARY(name) __asm__("_gfortran_" name) __attribute__((weak))
void begin_write(struct statement *statement) LIBRARY("st_write");
void end_write(struct statement *statement) LIBRARY("st_write_done");
void write_integer(struct statement *statement, void *item, int kind) LIBRARY("transfer_integer_write");
void write_logical(struct statement *statement, void *item, int kind) LIBRARY("transfer_logical_write");
void write_real(struct statement *statement, void *item, int kind) LIBRARY("transfer_real_write");
void write_complex(struct statement *statement, void *item, int kind) LIBRARY("transfer_complex_write");
void write_string(struct statement *statement, void *item, size_t bytes) LIBRARY("transfer_character_write");
void flush_unit(const int *unit) LIBRARY("flush_i4");
void stop_with_code(int code, bool is_quiet) LIBRARY("stop_numeric");
void stop_with_text(const char *text, size_t bytes, bool is_quiet) LIBRARY("stop_string");
void fail_with_code(int code, bool is_quiet) LIBRARY("error_stop_numeric");
void fail_with_text(const char *text, size_t bytes, bool is_quiet) LIBRARY("error_stop_string");

struct item {
    struct item *next;
    enum swemu_fortran_type type;
    size_t bytes;
    _Alignas(max_align_t) char data[];
};

struct swemu_fortran_output {
    struct statement statement;
    struct item *first;
    struct item **end;
    char format[];
};

static void *allocate(size_t bytes)
{
    void *block = calloc(1, bytes);
    if (!block) {
        static const char text[] = "out of memory in a write statement";
        fail_with_text(text, sizeof text - 1, false);
        abort();
    }
    return block;
}

struct swemu_fortran_output *swemu_fortran_begin_output(int unit, const char *format, size_t bytes)
{
    struct swemu_fortran_output *output = allocate(sizeof *output + bytes);
    output->statement.flags = format ? HAS_FORMAT : IS_LIST_DIRECTED;
    output->statement.unit = unit;
    output->statement.format = format ? memcpy(output->format, format, bytes) : NULL;
    output->statement.format_bytes = bytes;
    output->end = &output->first;
    return output;
}

void swemu_fortran_add_item(struct swemu_fortran_output *output, enum swemu_fortran_type type,
                            const void *item, size_t bytes)
{
    struct item *copy = allocate(sizeof *copy + bytes);
    copy->type = type;
    copy->bytes = bytes;
    memcpy(copy->data, item, bytes);
    *output->end = copy;
    output->end = &copy->next;
    if (type == SWEMU_FORTRAN_ADVANCE) {
        output->statement.flags |= HAS_ADVANCE;
        output->statement.advance = copy->data;
        output->statement.advance_bytes = bytes;
    }
}

void swemu_fortran_add_items(struct swemu_fortran_output *output, enum swemu_fortran_type type,
                             const char *first, size_t bytes, ptrdiff_t stride_bytes, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i++) {
        swemu_fortran_add_item(output, type, first + i * stride_bytes, bytes);
    }
}

static void write_item(struct statement *statement, struct item *item)
{
    switch (item->type) {
    case SWEMU_FORTRAN_INTEGER:
        write_integer(statement, item->data, (int)item->bytes);
        break;
    case SWEMU_FORTRAN_LOGICAL:
        write_logical(statement, item->data, (int)item->bytes);
        break;
    case SWEMU_FORTRAN_REAL:
        write_real(statement, item->data, (int)item->bytes);
        break;
    case SWEMU_FORTRAN_COMPLEX:
        write_complex(statement, item->data, (int)item->bytes / 2);
        break;
    case SWEMU_FORTRAN_CHARACTER:
        write_string(statement, item->data, item->bytes);
        break;
    case SWEMU_FORTRAN_ADVANCE:
        break;
    }
}

void swemu_fortran_end_output(struct swemu_fortran_output *output)
{
    begin_write(&output->statement);
    for (struct item *item = output->first; item; item = item->next) {
        write_item(&output->statement, item);
    }
    end_write(&output->statement);
    for (struct item *item = output->first, *next; item; item = next) {
        next = item->next;
        free(item);
    }
    free(output);
}

void swemu_fortran_flush(int unit)
{
    flush_unit(&unit);
}

void swemu_fortran_stop(int code, const char *text, size_t bytes, bool is_error, bool is_quiet)
{
    if (code) {
        (is_error ? fail_with_code : stop_with_code)(code, is_quiet);
    } else {
        (is_error ? fail_with_text : stop_with_text)(text, bytes, is_quiet);
    }
}
