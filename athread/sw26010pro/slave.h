/* On the SW26010-Pro, this gives slave code the whole interface, and the master nothing. */
#ifndef SWEMU_PRO_SLAVE_H
#define SWEMU_PRO_SLAVE_H

#ifdef __SWEMU_SLAVE__
#include "crts.h"
#endif

#endif
