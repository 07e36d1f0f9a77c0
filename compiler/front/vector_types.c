#include "compiler/front/vector_types.h"

#include <glib.h>

/* The stand-ins rank as the shapes do, and above every ordinary scalar of their class. */
static const struct vector_type types_256[] = {
    {"__swemu_intv8", VECTOR_OF_WORDS, 8, "int", "_BitInt(100)"},
    {"__swemu_uintv8", VECTOR_OF_WORDS, 8, "unsigned", "unsigned _BitInt(100)"},
    {"__swemu_int256", VECTOR_WHOLE, 4, "long", "_BitInt(101)"},
    {"__swemu_uint256", VECTOR_WHOLE, 4, "unsigned long", "unsigned _BitInt(101)"},
    {"__swemu_floatv4", VECTOR_OF_FLOATS, 4, "float", "long double"},
    {"__swemu_doublev4", VECTOR_OF_DOUBLES, 4, "double", "__float128"},
};

/* clang has no third floating type above double, so an integer stands in for the halves. */
static const struct vector_type types_512[] = {
    {"__swemu_intv16", VECTOR_OF_WORDS, 16, "int", "_BitInt(100)"},
    {"__swemu_uintv16", VECTOR_OF_WORDS, 16, "unsigned", "unsigned _BitInt(100)"},
    {"__swemu_int512", VECTOR_WHOLE, 8, "long", "_BitInt(101)"},
    {"__swemu_uint512", VECTOR_WHOLE, 8, "unsigned long", "unsigned _BitInt(101)"},
    {"__swemu_float16v32", VECTOR_OF_HALVES, 32, "_Float16", "_BitInt(102)"},
    {"__swemu_floatv8", VECTOR_OF_FLOATS, 8, "float", "long double"},
    {"__swemu_doublev8", VECTOR_OF_DOUBLES, 8, "double", "__float128"},
};

static const struct vector_set vectors_256 = {
    .types = types_256,
    .last = SHAPE_SCALAR + G_N_ELEMENTS(types_256),
    .public_names = (const char *const[]){"intv8", "uintv8", "int256", "uint256", "floatv4", "doublev4",
                                          "dma_desc", "dma_desc_u", NULL},
    .shift_left = "__swemu_sllow",
    .shift_right = "__swemu_srlow",
    .shifted_type = "__swemu_uint256",
};

static const struct vector_set vectors_512 = {
    .types = types_512,
    .last = SHAPE_SCALAR + G_N_ELEMENTS(types_512),
    .public_names = (const char *const[]){"intv16", "uintv16", "int512", "uint512", "float16v32", "floatv8",
                                          "doublev8", NULL},
    .shift_left = "__swemu_sllx",
    .shift_right = "__swemu_srlx",
    .shifted_type = "__swemu_uint512",
    .whole_has_lanes = true,
    .compares_lanes = true,
};

/* The master of every chip has 256 bits. */
const struct vector_set *vector_set_of(const struct unit *unit)
{
    return unit->side == SIDE_SLAVE && unit->chip->vector_bytes == 64 ? &vectors_512 : &vectors_256;
}

enum shape vector_shape(const struct vector_set *set, enum vector_kind kind)
{
    enum shape shape = SHAPE_FIRST_VECTOR;
    while (vector_type(set, shape)->kind != kind) {
        shape++;
    }
    return shape;
}
