/* The linker's messages, retold in terms of the two sides. Pass the survey of the link that failed, which
 * knows what each side defines. */
#ifndef SWEMU_COMPILER_DRIVER_LINK_ERRORS_H
#define SWEMU_COMPILER_DRIVER_LINK_ERRORS_H

#include "compiler/driver/survey.h"

/* Gives one error for each undefined name, and prints the other lines as they are. */
void link_errors_report(const struct survey *survey, const char *messages);

#endif
