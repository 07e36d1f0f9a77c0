/* The vector types of each chip and side, and the rules in which they differ. The names here must agree with
 * simd.h. */
#ifndef SWEMU_COMPILER_FRONT_VECTOR_TYPES_H
#define SWEMU_COMPILER_FRONT_VECTOR_TYPES_H

#include "compiler/unit.h"

/* A shape is the class of a type: scalar, or one of the vector types, which take the numbers from
 * SHAPE_FIRST_VECTOR up. From SHAPE_SCALAR on, an operator gives the later shape of its two operands. */
enum shape {
    SHAPE_OTHER, /* void, an aggregate, or unknown until a template is instantiated */
    SHAPE_SCALAR,
    SHAPE_FIRST_VECTOR,
};

enum vector_kind {
    VECTOR_OF_WORDS,
    VECTOR_WHOLE, /* of longs, but a shift moves it as one number */
    VECTOR_OF_HALVES,
    VECTOR_OF_FLOATS,
    VECTOR_OF_DOUBLES,
};

struct vector_type {
    const char *name; /* simd.h's own, which no program hides */
    enum vector_kind kind;
    unsigned lanes;
    const char *lane;
    const char *stand_in; /* see outline.h */
};

struct vector_set {
    const struct vector_type *types;
    enum shape last;
    const char *const *public_names; /* the types that a program can write; ends with NULL */
    /* The functions that shift a whole vector, and the type that they take. */
    const char *shift_left, *shift_right, *shifted_type;
    /* A scalar fills each lane of a whole vector, and doubles convert to and from it by value. For that,
     * simd.h has a function with the type's name and the suffix _nearest. */
    bool whole_has_lanes;
    bool compares_lanes; /* comparisons and ?: work lane by lane, as in GCC, and not on lane 0 */
};

const struct vector_set *vector_set_of(const struct unit *unit);

/* The first type of a kind, which the set must have. */
enum shape vector_shape(const struct vector_set *set, enum vector_kind kind);

static inline bool is_vector(enum shape shape)
{
    return shape >= SHAPE_FIRST_VECTOR;
}

static inline const struct vector_type *vector_type(const struct vector_set *set, enum shape shape)
{
    return &set->types[shape - SHAPE_FIRST_VECTOR];
}

#endif
