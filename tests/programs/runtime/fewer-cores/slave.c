#include "slave.h"

extern int sum;

void count(int *cores) { atomic_inc1_w(cores); }
void add(long task) { updt_addw(task, &sum); }
