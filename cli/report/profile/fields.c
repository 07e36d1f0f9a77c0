#include "cli/report/profile/fields.h"

uint64_t record_number(const json_t *array, size_t index)
{
    return json_integer_value(json_array_get(array, index));
}

const char *record_text(const json_t *array, size_t index)
{
    json_auto_t *object = json_pack("{sO*}", "text", json_array_get(array, index));
    return record_get_text(object, "text");
}

struct profile_place record_place(const json_t *object)
{
    const char *path = record_get_text(object, "file");
    g_autofree char *canonical = g_path_is_absolute(path) ? g_canonicalize_filename(path, NULL) : NULL;
    return (struct profile_place){canonical ? g_intern_string(canonical) : path,
                                  record_get_number(object, "line")};
}
