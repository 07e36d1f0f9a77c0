#include "engine/host/failure.h"

#include "abi/finding.h"

#include <stdarg.h>
#include <string.h>
#include <unistd.h>

void host_failure(int error, const char *format, ...)
{
    char message[FINDING_TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(NULL);
    fprintf(stderr, "swemu: error: %s%s%s\n", message, error ? ": " : "", error ? strerror(error) : "");
    _exit(FAULT_STATUS);
}
