/* Reads the types of FIR as text, such as !fir.box<!fir.heap<!fir.array<?x?xf64>>>. A box is what flang calls
 * its descriptor. */
#ifndef SWEMU_COMPILER_FORTRAN_FIR_TYPES_H
#define SWEMU_COMPILER_FORTRAN_FIR_TYPES_H

#include "compiler/fortran/file.h"

#define FIR_BOX "!fir.box<"
#define FIR_REFERENCE "!fir.ref<"
#define FIR_POLYMORPHIC "!fir.class<"

/* Splits the bracketed list that begins at `opening` at its own commas, and sets `end` past it. */
GStrv fir_split_list(const char *opening, const char **end);

/* What is between the outermost angle brackets. The caller frees it. */
char *fir_inner_type(const char *type);

/* Of a box, or of a reference to one. */
int fir_rank(const char *type);

/* Gives every pointer or allocatable component the size that it has in gfortran, so that derived types have
 * gfortran's layout. The caller frees the result. */
char *fir_resize_components(const char *text);

/* Whether the text has such a component. */
bool fir_has_resized_component(const char *text);

/* Compares the two compilers' conventions for a procedure, whose bracketed parameters and result begin at
 * `signature`. Returns what cannot be passed between them, or NULL. Assumed-shape arrays can be converted,
 * and are added to `shapes`, a GArray of struct shape_parameter. */
const char *fir_compare_conventions(const char *signature, GArray *shapes);

#endif
