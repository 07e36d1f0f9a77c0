/* The phrases of a finding's help that speak C, and what a Fortran line gets in their place. The file that
 * includes this list defines PHRASE(c, fortran) first. */

/* clang-format off */
PHRASE("declare it __thread_local, or get it from ldm_malloc",
       "make it a local that is not saved, or put it in a threadprivate common block whose name starts with local_")
PHRASE("or declare it __thread_local",
       "or put it in a threadprivate common block whose name starts with local_")
PHRASE("all cores share a plain global or static: make it __thread_local",
       "all cores share common blocks, module variables and saved variables, and a variable with an initialiser is "
       "saved: set it in a statement, or make it threadprivate")
PHRASE("use a volatile int, outside any packed struct", "use a default integer, outside any equivalence")
/* clang-format on */
