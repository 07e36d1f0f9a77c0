/* Part of crts.h: how the master starts kernels and waits for them. */
#ifndef SWEMU_PRO_CRTS_LAUNCH_H
#define SWEMU_PRO_CRTS_LAUNCH_H

#ifndef __SWEMU_SLAVE__
#define SLAVE_FUN(name) slave_##name

int athread_init(void);
int __real_athread_spawn(void *, void *, int);
int athread_join(void);

#ifdef __cplusplus
#define athread_spawn(name, argument) __real_athread_spawn((void *)(name), (void *)(long)(argument), 1)
#else
#define athread_spawn(name, argument) __real_athread_spawn((void *)slave_##name, (void *)(long)(argument), 1)
#endif
#endif

#endif
