#include "engine/host/image.h"

#include <link.h>
#include <string.h>

static uintptr_t bias;
static uintptr_t lowest = UINTPTR_MAX;
static uintptr_t highest;

static int measure(struct dl_phdr_info *object, size_t size, void *unused)
{
    (void)size;
    (void)unused;
    bias = object->dlpi_addr;
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = bias + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            lowest = start < lowest ? start : lowest;
            highest = start + segment->p_memsz > highest ? start + segment->p_memsz : highest;
        }
    }
    return 1; /* the executable comes first */
}

__attribute__((constructor(101))) static void measure_image(void)
{
    dl_iterate_phdr(measure, NULL);
}

bool image_holds(const void *address)
{
    return (uintptr_t)address >= lowest && (uintptr_t)address < highest;
}

uintptr_t image_bias(void)
{
    return bias;
}

bool image_links_name(const char *part)
{
    uintptr_t names = 0;
    size_t bytes = 0;
    for (const ElfW(Dyn) *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++) {
        names = entry->d_tag == DT_STRTAB ? entry->d_un.d_ptr : names; /* glibc has added the bias */
        bytes = entry->d_tag == DT_STRSZ ? entry->d_un.d_val : bytes;
    }
    return names && memmem((const void *)names, bytes, part, strlen(part));
}
