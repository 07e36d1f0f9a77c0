#include "compiler/ir/runtime_calls.h"

#include <string.h>

static const struct runtime_call rows[] = {
#define CALL(name, effects, result, ldm, memory, reply, mode, cost) \
    {name, effects, result, ldm, memory, reply, mode, CALL_COST_##cost},
#include "abi/call_table.h"
#undef CALL
};

const struct runtime_call *runtime_call_named(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        const char *pattern = rows[i].name;
        if (name[0] != pattern[0]) {
            continue;
        }
        size_t length = strcspn(pattern, "*");
        if (strncmp(name, pattern, length) == 0 && (pattern[length] == '*' || name[length] == '\0')) {
            return &rows[i];
        }
    }
    return NULL;
}

const struct runtime_call *runtime_call_of(LLVMValueRef instruction)
{
    return runtime_call_named(ir_callee_name(instruction));
}

bool runtime_call_has(LLVMValueRef instruction, unsigned effects)
{
    const struct runtime_call *row = runtime_call_of(instruction);
    return row && row->effects & effects;
}

bool libc_returns_signed_int(const char *name)
{
    static const char *const names[] = {
        "access",     "atoi",    "close",   "fclose",      "fflush",  "fgetc",        "fputc",  "fputs",
        "fscanf",     "fseek",   "getc",    "getchar",     "getopt",  "gettimeofday", "memcmp", "mkdir",
        "open",       "putchar", "puts",    "remove",      "rename",  "scanf",        "sscanf", "stat",
        "strcasecmp", "strcmp",  "strcoll", "strncasecmp", "strncmp", "system",       "unlink", NULL};
    return g_strv_contains(names, name);
}
