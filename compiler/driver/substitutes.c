#include "compiler/driver/substitutes.h"

#include "compiler/driver/scratch.h"
#include "compiler/driver/tool.h"
#include "compiler/driver/whitespace.h"
#include "compiler/driver/words.h"

#include <string.h>

static const struct {
    const char *name;
    const char *signature; /* what only the vendor's file holds */
} vendor_headers[] = {
    {"athread.h", "#\\s*define\\s+athread_spawn\\b.*__real_athread_spawn"},
    {"slave.h", "\\.tdata_local"},
    {"dma.h", "typedef\\s+int\\s+dma_desc\\b"},
    {"simd.h", "typedef.*\\bdoublev4\\b(?s:.*)__builtin_sw"},
    {"share.h", "\\b_LDM_BLOCK\\b"},
};

static bool is_vendor_copy(const char *name, const char *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(vendor_headers); i++) {
        if (g_str_equal(vendor_headers[i].name, name)) {
            return g_regex_match_simple(vendor_headers[i].signature, text, G_REGEX_RAW, 0);
        }
    }
    return false;
}

static void consider(const char *path, GHashTable *seen, GPtrArray *flags)
{
    g_autofree char *contents = NULL;
    gsize bytes = 0;
    if (!g_hash_table_add(seen, g_strdup(path)) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &contents, &bytes, NULL)) {
        return;
    }
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *headers = tool_file("include/");
    g_autoptr(GString) text = g_string_new_len(contents, (gssize)bytes);
    if (!g_str_has_prefix(path, headers) && is_vendor_copy(name, contents)) {
        g_string_printf(text, "#pragma clang system_header\n#include \"%s%s\"\n", headers, name);
    } else if (!whitespace_clean(text)) {
        return;
    }
    words_add(flags, "-Xclang", "-remap-file", "-Xclang", NULL);
    words_add_printf(flags, "%s;%s", path, scratch_file("substitute", text->str, text->len));
}

void substitutes_find(const char *source, const GString *preprocessed, GHashTable *seen, GPtrArray *flags)
{
    /* The flag 1 marks the entry into a file; that of a system header would be followed by 3. */
    static const char start[] = "\n# 1 \"";
    static const char finish[] = "\" 1";
    consider(source, seen, flags);
    const char *end = preprocessed->str + preprocessed->len;
    for (const char *at = preprocessed->str; (at = memmem(at, end - at, start, strlen(start)));) {
        at += strlen(start);
        g_autofree char *rest = g_strndup(at, strcspn(at, "\n"));
        if (g_str_has_suffix(rest, finish)) {
            rest[strlen(rest) - strlen(finish)] = '\0';
            g_autofree char *path = g_strcompress(rest);
            consider(path, seen, flags);
        }
    }
}
