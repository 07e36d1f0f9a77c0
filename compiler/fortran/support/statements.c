/* `print`, `write` to a unit, `flush` and `stop`. gfortran's library does the work, as it does for the
 * master. */
#include "compiler/fortran/support/support.h"

typedef struct swemu_fortran_output output_t;

output_t *RUNTIME(ioBeginExternalListOutput)(int unit, const char *file, int line)
{
    return swemu_fortran_begin_output(unit, NULL, 0);
}

output_t *RUNTIME(ioBeginExternalFormattedOutput)(const char *format, size_t bytes, const array_t *array,
                                                  int unit)
{
    /* A format may be an array of strings. */
    return swemu_fortran_begin_output(unit, array ? array->base : format,
                                      array ? row_count(array) * row_length(array) * array->element_bytes
                                            : bytes);
}

bool RUNTIME(ioSetAdvance)(output_t *output, const char *word, size_t bytes)
{
    swemu_fortran_add_item(output, SWEMU_FORTRAN_ADVANCE, word, bytes);
    return true;
}

#define SCALAR(name, type, class)                                    \
    bool RUNTIME(ioOutput##name)(output_t * output, type value)      \
    {                                                                \
        swemu_fortran_add_item(output, class, &value, sizeof value); \
        return true;                                                 \
    }

SCALAR(Integer8, int8_t, SWEMU_FORTRAN_INTEGER)
SCALAR(Integer16, int16_t, SWEMU_FORTRAN_INTEGER)
SCALAR(Integer32, int32_t, SWEMU_FORTRAN_INTEGER)
SCALAR(Integer64, int64_t, SWEMU_FORTRAN_INTEGER)
SCALAR(Real32, float, SWEMU_FORTRAN_REAL)
SCALAR(Real64, double, SWEMU_FORTRAN_REAL)
SCALAR(Logical, bool, SWEMU_FORTRAN_LOGICAL)

#define COMPLEX(name, type)                                                         \
    bool RUNTIME(ioOutput##name)(output_t * output, type real, type imaginary)      \
    {                                                                               \
        type parts[] = {real, imaginary};                                           \
        swemu_fortran_add_item(output, SWEMU_FORTRAN_COMPLEX, parts, sizeof parts); \
        return true;                                                                \
    }

COMPLEX(Complex32, float)
COMPLEX(Complex64, double)

bool RUNTIME(ioOutputAscii)(output_t *output, const char *text, size_t bytes)
{
    swemu_fortran_add_item(output, SWEMU_FORTRAN_CHARACTER, text, bytes);
    return true;
}

bool RUNTIME(ioOutputDescriptor)(output_t *output, const array_t *array)
{
    for (ptrdiff_t r = 0; r < row_count(array); r++) {
        struct row row = row_of(array, r);
        swemu_fortran_add_items(output, gfortran_type(array->type), row.start, array->element_bytes,
                                row.stride_bytes, row_length(array));
    }
    return true;
}

int RUNTIME(ioEndIoStatement)(output_t *output)
{
    if (output) {
        swemu_fortran_end_output(output);
    }
    return 0;
}

void RUNTIME(Flush)(int unit)
{
    swemu_fortran_flush(unit);
}

output_t *RUNTIME(ioBeginFlush)(int unit)
{
    swemu_fortran_flush(unit);
    return NULL;
}

void REPLACES(flush_)(const int *unit)
{
    swemu_fortran_flush(*unit);
}

/* flang gives a `stop` without a code the code 0. */
void RUNTIME(StopStatement)(int code, bool is_error, bool is_quiet)
{
    swemu_fortran_stop(code, NULL, 0, is_error, is_quiet);
}

void RUNTIME(StopStatementText)(const char *text, size_t bytes, bool is_error, bool is_quiet)
{
    swemu_fortran_stop(0, text, bytes, is_error, is_quiet);
}

/* flang's code calls this to refuse, for example, a second `allocate` of one array. */
void RUNTIME(ReportFatalUserError)(const char *message)
{
    swemu_fortran_stop(0, message, __builtin_strlen(message), true, false);
}
