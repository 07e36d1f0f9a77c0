/* OpenACC regions run on the master, where no listener sees them. So that the reports can say so, a program
 * leaves a record (abi/record.h) with a line {"source": PATH} for each source that has some. */
#ifndef SWEMU_ABI_OPENACC_H
#define SWEMU_ABI_OPENACC_H

#define OPENACC_RECORD "openacc"

/* The compiler gives each such source a constructor that calls this. */
__attribute__((visibility("default"))) void swemu_openacc_source(const char *path);

/* A region saves each variable whose changes the machine would discard, and restores them in the opposite
 * order. Fortran calls these too, hence their names and the size by reference. It may pass a packed copy of
 * an array, at another address each time. */
__attribute__((visibility("default"))) void swemu_save_(const void *variable, const unsigned long *bytes);
__attribute__((visibility("default"))) void swemu_restore_(void *variable);

#endif
