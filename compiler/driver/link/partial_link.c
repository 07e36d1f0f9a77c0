#include "compiler/driver/link/partial_link.h"

#include "compiler/diagnostic.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* Where the file has the name of that section, or 0. */
static off_t find_name(int file)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    off_t offset = 0;
    size_t names = 0;
    GElf_Shdr table;
    GElf_Shdr header;
    if (elf_getshdrstrndx(elf, &names) == 0 && gelf_getshdr(elf_getscn(elf, names), &table)) {
        for (Elf_Scn *section = NULL;
             (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &header);) {
            if (g_strcmp0(elf_strptr(elf, names, header.sh_name), "LARGE_COMMON") == 0) {
                offset = (off_t)(table.sh_offset + header.sh_name);
            }
        }
    }
    elf_end(elf);
    return offset;
}

/* objcopy cannot do this renaming, since it confuses the two just as the linker does. */
bool partial_link_repair(const char *object)
{
    static const char harmless[] = ".lbss";
    int file = open(object, O_RDWR | O_CLOEXEC);
    off_t offset = file < 0 ? 0 : find_name(file);
    bool mended =
        file >= 0 && (!offset || pwrite(file, harmless, sizeof harmless, offset) == sizeof harmless);
    if (!mended) {
        diagnose_error(NULL, 0, "cannot write %s: %s", object, g_strerror(errno));
    }
    if (file >= 0) {
        close(file);
    }
    return mended;
}
