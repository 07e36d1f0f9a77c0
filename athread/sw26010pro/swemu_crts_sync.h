/* Part of crts.h: barriers, locks, atomics and collectives. */
#ifndef SWEMU_PRO_CRTS_SYNC_H
#define SWEMU_PRO_CRTS_SYNC_H

#ifdef __SWEMU_SLAVE__
int athread_syn(int, int);

#define CRTS_ssync_array() athread_syn(2, 0xffff)
#define athread_ssync_array CRTS_ssync_array
#endif

#endif
