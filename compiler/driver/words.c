#include "compiler/driver/words.h"

#include <stdarg.h>

GPtrArray *words_new(void)
{
    return g_ptr_array_new_with_free_func(g_free);
}

void words_add(GPtrArray *words, ...)
{
    va_list arguments;
    va_start(arguments, words);
    for (const char *word = va_arg(arguments, const char *); word; word = va_arg(arguments, const char *)) {
        g_ptr_array_add(words, g_strdup(word));
    }
    va_end(arguments);
}

void words_add_printf(GPtrArray *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(words, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void words_add_vector(GPtrArray *words, const char *const *vector)
{
    for (; *vector; vector++) {
        words_add(words, *vector, NULL);
    }
}

void words_add_list(GPtrArray *words, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++) {
        words_add(words, more->pdata[i], NULL);
    }
}

void words_add_split(GPtrArray *words, const char *text, const char *separator)
{
    g_auto(GStrv) parts = g_strsplit(text, separator, -1);
    words_add_vector(words, (const char *const *)parts);
}

bool words_contain(const GPtrArray *words, const char *word)
{
    for (guint i = 0; i < words->len; i++) {
        if (g_str_equal(words->pdata[i], word)) {
            return true;
        }
    }
    return false;
}

const char *const *words_vector(GPtrArray *words)
{
    /* The terminator stays in the array's storage, just past its end. */
    g_ptr_array_add(words, NULL);
    words->len--;
    return (const char *const *)words->pdata;
}
