/* flang cannot read gfortran's .mod files. So whenever gfortran writes one, the module's source is saved in a
 * folder beside it, and flang compiles that when a slave uses the module. Masters thus never need flang. A
 * saved source counts only while the .mod file is the one that it was saved with. */
#ifndef SWEMU_COMPILER_DRIVER_COMPILE_FORTRAN_MODULES_H
#define SWEMU_COMPILER_DRIVER_COMPILE_FORTRAN_MODULES_H

#include <glib.h>
#include <stdbool.h>

/* Expanded source, and the flags with which gfortran has compiled it. They always name its form. */
struct fortran_source {
    GString *text;
    GPtrArray *flags;
};

void fortran_source_clear(struct fortran_source *source);

/* The modules that the text defines, in lower case. */
GPtrArray *fortran_modules_defined(const GString *text);

/* Saves each of those. gfortran has just written their files to `folder`. */
void fortran_modules_save(const struct fortran_source *source, const char *folder);

/* The saved source of the module that gfortran finds in the working folder or in `folders`. Its text is NULL
 * if there is none. */
struct fortran_source fortran_modules_load(const char *name, const GPtrArray *folders);

#endif
