/* Stands in for libFuzzer in an ordinary build: runs a target on every file of a folder, and then on seeded
 * splices of them. */
#include "tests/fuzz/target.h"

#include <glib.h>
#include <stdio.h>

enum {
    SPLICES = 300,
};

static int by_text(const void *left, const void *right)
{
    return g_bytes_compare(*(GBytes *const *)left, *(GBytes *const *)right);
}

static GPtrArray *read_samples(const char *folder)
{
    GPtrArray *samples = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        char *text = NULL;
        size_t bytes = 0;
        if (g_file_get_contents(path, &text, &bytes, NULL)) {
            g_ptr_array_add(samples, g_bytes_new_take(text, bytes));
        }
    }
    g_ptr_array_sort(samples, by_text);
    return samples;
}

static const char *pick(GRand *random, const GPtrArray *samples, size_t *bytes)
{
    return g_bytes_get_data(samples->pdata[g_rand_int(random) % samples->len], bytes);
}

/* Replaces a few bytes of one sample by a few of another. */
static void run_splice(GRand *random, const GPtrArray *samples)
{
    size_t bytes = 0;
    const char *text = pick(random, samples, &bytes);
    g_autoptr(GString) input = g_string_new_len(text, (gssize)bytes);
    for (int changes = g_rand_int_range(random, 1, 5); changes > 0; changes--) {
        text = pick(random, samples, &bytes);
        size_t from = g_rand_int(random) % (bytes + 1);
        size_t to = g_rand_int(random) % (input->len + 1);
        size_t removed = g_rand_int(random) % 16;
        size_t added = g_rand_int(random) % 16;
        g_string_erase(input, (gssize)to, (gssize)MIN(removed, input->len - to));
        g_string_insert_len(input, (gssize)to, text + from, (gssize)MIN(added, bytes - from));
    }
    LLVMFuzzerTestOneInput((const uint8_t *)input->str, input->len);
}

int main(int count, char **arguments)
{
    g_autoptr(GPtrArray) samples = read_samples(count == 2 ? arguments[1] : "");
    if (samples->len == 0) {
        fprintf(stderr, "usage: %s FOLDER-OF-SAMPLES\n", arguments[0]);
        return 2;
    }
    for (unsigned i = 0; i < samples->len; i++) {
        size_t bytes = 0;
        const uint8_t *data = g_bytes_get_data(samples->pdata[i], &bytes);
        LLVMFuzzerTestOneInput(data, bytes);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < SPLICES; i++) {
        run_splice(random, samples);
    }
    return 0;
}
