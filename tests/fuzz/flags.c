/* The compilers' command lines: the command's name, then one argument on each line. */
#include "compiler/driver/command/request.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    g_autofree char *text = g_strndup(bytes ? (const char *)data : "", bytes);
    /* A response file could be any file of the host. */
    g_auto(GStrv) words = g_strsplit(g_strdelimit(text, "@", '_'), "\n", -1);
    if (!words[0]) {
        return 0;
    }
    struct request request;
    if (request_read(&request, tool_named(words[0]), (const char *const *)words + 1)) {
        g_assert_true(request.optimisation >= 0 && request.optimisation <= 3);
        for (unsigned i = 0; i < request.inputs->len; i++) {
            const struct input *input = &g_array_index(request.inputs, struct input, i);
            if (input_is_source(input)) {
                g_free(request_output(&request, input->text, ".o"));
            }
        }
    }
    request_clear(&request);
    return 0;
}
