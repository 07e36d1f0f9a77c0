#include "shape.hpp"
#include <crts.h>

void slave_kernel(Shape *);

int main()
{
    Shape shape;
    athread_spawn(slave_kernel, &shape);
    athread_join();
}
