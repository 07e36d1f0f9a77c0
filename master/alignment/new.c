/* C++'s operator new and operator new[]. The library's operator delete hands a block to free. */
#include "master/alignment/alignment.h"

void *wrap_new(size_t bytes) WRAPS(_Znwm);
void *wrap_new_array(size_t bytes) WRAPS(_Znam);
void *original_new(size_t bytes) ORIGINAL(_Znwm);
void *original_new_array(size_t bytes) ORIGINAL(_Znam);

void *wrap_new(size_t bytes)
{
    void *block = swemu_aligned_block(bytes);
    return block ? block : original_new(bytes);
}

void *wrap_new_array(size_t bytes)
{
    void *block = swemu_aligned_block(bytes);
    return block ? block : original_new_array(bytes);
}
