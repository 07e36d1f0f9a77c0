#include "engine/host/image.h"

#include "engine/host/site.h"

#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static uintptr_t bias;
static uintptr_t lowest = UINTPTR_MAX;
static uintptr_t highest;
static struct symbol *symbols;
static size_t symbol_count;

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

static int compare_addresses(const void *left, const void *right)
{
    const char *a = ((const struct symbol *)left)->address;
    const char *b = ((const struct symbol *)right)->address;
    return (a > b) - (a < b);
}

static void read_table(const char *file, const ElfW(Shdr) * table, const char *names)
{
    const ElfW(Sym) *entries = (const void *)(file + table->sh_offset);
    size_t count = table->sh_size / sizeof *entries;
    symbols = calloc(count + 1, sizeof *symbols);
    for (size_t i = 0; symbols && i < count; i++) {
        int type = ELF64_ST_TYPE(entries[i].st_info);
        if ((type == STT_OBJECT || type == STT_FUNC) && entries[i].st_size &&
            entries[i].st_shndx != SHN_UNDEF) {
            symbols[symbol_count++] = (struct symbol){
                names + entries[i].st_name, (const char *)(bias + entries[i].st_value), entries[i].st_size};
        }
    }
    if (symbols) {
        qsort(symbols, symbol_count, sizeof *symbols, compare_addresses);
    }
}

static void read_symbols(void)
{
    int descriptor = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return;
    }
    struct stat status;
    const char *file = fstat(descriptor, &status) == 0
                           ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                           : MAP_FAILED;
    close(descriptor);
    if (file == MAP_FAILED) {
        return;
    }
    const ElfW(Ehdr) *header = (const void *)file;
    const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
    for (int i = 0; i < header->e_shnum; i++) {
        if (sections[i].sh_type == SHT_SYMTAB) {
            read_table(file, &sections[i], file + sections[sections[i].sh_link].sh_offset);
            return;
        }
    }
}

bool symbol_at(const void *address, struct symbol *symbol)
{
    if (!image_holds(address)) {
        return false;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_symbols);
    size_t low = 0;
    for (size_t high = symbol_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (symbols[middle].address <= (const char *)address) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == 0 || (const char *)address >= symbols[low - 1].address + symbols[low - 1].bytes) {
        return false;
    }
    *symbol = symbols[low - 1];
    return true;
}
