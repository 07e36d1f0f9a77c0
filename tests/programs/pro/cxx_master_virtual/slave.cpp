/* An object that the master has constructed has the master's vtable. */
#include "shape.hpp"
#include <stdio.h>

void kernel(Shape *shape)
{
    printf("%d\n", shape->corners());
}
