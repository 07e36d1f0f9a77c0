/* How much CPU time the process's control groups allow it. A container is mostly limited in this way, and
 * still sees all of the host's CPUs. */
#ifndef SWEMU_ENGINE_HOST_QUOTA_H
#define SWEMU_ENGINE_HOST_QUOTA_H

/* The number of CPUs that can be kept busy, at least 1; INT_MAX if there is no limit. `process` is the
 * process's folder in /proc. */
int quota_cpus(const char *process);

#endif
