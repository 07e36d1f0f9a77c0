/* Reads the global symbols and target notes of an object file, or of each member of an archive. A reader must
 * copy whatever it wants to keep. */
#ifndef SWEMU_COMPILER_DRIVER_OBJECT_H
#define SWEMU_COMPILER_DRIVER_OBJECT_H

#include <stdbool.h>
#include <stddef.h>

enum symbol_state {
    SYMBOL_UNDEFINED,
    SYMBOL_WEAK,
    SYMBOL_COMMON,
    SYMBOL_DEFINED,
};

struct symbol_uses {
    bool is_called;
    bool is_in_code; /* an instruction refers to it, and not only data */
};

struct object_symbol {
    const char *name;
    enum symbol_state state;
    size_t bytes;
    bool is_function;
    bool is_per_thread;
    bool is_in_ldm;
    struct symbol_uses uses; /* set only for a reader that wants them */
};

struct object {
    const char *member; /* its name in an archive, or NULL */
    bool is_sunway;     /* if so, nothing more is read of it */
};

/* Any of the calls may be NULL. What they are given lasts only until they return. */
struct object_reader {
    void (*object)(const struct object *object, void *context);
    void (*note)(const char *note, void *context);
    void (*symbol)(const struct object_symbol *symbol, void *context);
    void (*pro_variant)(const void *data, size_t bytes, void *context); /* see note.h */
    bool wants_uses;
    void *context;
};

/* Whatever is not a relocatable object is skipped, and left for the linker to report. */
void object_read(const char *path, const struct object_reader *reader);

#endif
