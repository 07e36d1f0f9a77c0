/* Part of crts.h: who a core is, and its clock. */
#ifndef SWEMU_PRO_CRTS_IDENTITY_H
#define SWEMU_PRO_CRTS_IDENTITY_H

#ifdef __SWEMU_SLAVE__
extern __thread_local int _MYID;
extern __thread_local char _PEN, _ROW, _COL, _CGN;

#define CRTS_tid _PEN
#define CRTS_rid _ROW
#define CRTS_cid _COL
#define CRTS_cgn _CGN
#endif

#endif
