/* On the SW26010-Pro, any of the vendor's headers gives the whole interface. */
#ifndef SWEMU_PRO_ATHREAD_H
#define SWEMU_PRO_ATHREAD_H

#include "crts.h"

#endif
