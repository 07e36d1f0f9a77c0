#include "compiler/driver/object.h"

#include "abi/hooks.h"
#include "compiler/driver/note.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

enum {
    MACHINE_SUNWAY = 0x9906,
    MACHINE_SUNWAY_LATER = 0x9916,
    SECTION_LARGE_COMMON = 0xff02, /* of x86-64's medium model */
};

static void read_notes(Elf_Scn *section, const struct object_reader *reader)
{
    Elf_Data *data = elf_getdata(section, NULL);
    /* A partial link joins the notes of its inputs. */
    for (size_t at = 0; data && data->d_buf && at < data->d_size;) {
        g_autofree char *note = g_strndup((const char *)data->d_buf + at, data->d_size - at);
        if (*note) {
            reader->note(note, reader->context);
        }
        at += strlen(note) + 1;
    }
}

static bool is_call(unsigned relocation)
{
#if defined(__x86_64__)
    return relocation == R_X86_64_PLT32;
#else
    return relocation == R_AARCH64_CALL26 || relocation == R_AARCH64_JUMP26;
#endif
}

static bool is_whole_address(unsigned relocation)
{
#if defined(__x86_64__)
    return relocation == R_X86_64_64;
#else
    return relocation == R_AARCH64_ABS64;
#endif
}

static void find_uses(Elf *elf, struct symbol_uses *uses, size_t symbols)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        Elf_Data *data =
            gelf_getshdr(section, &header) && header.sh_type == SHT_RELA ? elf_getdata(section, NULL) : NULL;
        GElf_Rela relocation;
        for (int i = 0; data && gelf_getrela(data, i, &relocation); i++) {
            if (GELF_R_SYM(relocation.r_info) < symbols) {
                uses[GELF_R_SYM(relocation.r_info)].is_called |= is_call(GELF_R_TYPE(relocation.r_info));
                uses[GELF_R_SYM(relocation.r_info)].is_in_code |=
                    !is_whole_address(GELF_R_TYPE(relocation.r_info));
            }
        }
    }
}

static enum symbol_state state_of(const GElf_Sym *entry)
{
    if (entry->st_shndx == SHN_UNDEF) {
        return SYMBOL_UNDEFINED;
    }
    if (entry->st_shndx == SHN_COMMON || entry->st_shndx == SECTION_LARGE_COMMON) {
        return SYMBOL_COMMON;
    }
    return GELF_ST_BIND(entry->st_info) == STB_GLOBAL ? SYMBOL_DEFINED : SYMBOL_WEAK;
}

static bool is_in_ldm(Elf *elf, const GElf_Sym *entry)
{
    size_t names = 0;
    GElf_Shdr header;
    const char *section = GELF_ST_TYPE(entry->st_info) == STT_TLS && elf_getshdrstrndx(elf, &names) == 0 &&
                                  gelf_getshdr(elf_getscn(elf, entry->st_shndx), &header)
                              ? elf_strptr(elf, names, header.sh_name)
                              : NULL;
    return section && g_str_has_prefix(section, SWEMU_LDM_SECTION);
}

static void read_symbols(Elf *elf, Elf_Scn *section, size_t names, const struct object_reader *reader)
{
    Elf_Data *data = elf_getdata(section, NULL);
    size_t count = data ? data->d_size / sizeof(GElf_Sym) : 0;
    struct symbol_uses *uses = g_new0(struct symbol_uses, count);
    if (reader->wants_uses) {
        find_uses(elf, uses, count);
    }
    GElf_Sym entry;
    for (size_t i = 0; i < count && gelf_getsym(data, (int)i, &entry); i++) {
        struct object_symbol symbol = {
            .name = elf_strptr(elf, names, entry.st_name),
            .state = state_of(&entry),
            .bytes = entry.st_size,
            .is_function = GELF_ST_TYPE(entry.st_info) == STT_FUNC,
            .is_per_thread = GELF_ST_TYPE(entry.st_info) == STT_TLS,
            .is_in_ldm = is_in_ldm(elf, &entry),
            .uses = uses[i],
        };
        if (symbol.name && GELF_ST_BIND(entry.st_info) != STB_LOCAL) {
            reader->symbol(&symbol, reader->context);
        }
    }
    g_free(uses);
}

static void read_elf(Elf *elf, const char *member, const struct object_reader *reader)
{
    GElf_Ehdr header;
    size_t section_names = 0;
    if (!gelf_getehdr(elf, &header)) {
        return;
    }
    struct object object = {member,
                            header.e_machine == MACHINE_SUNWAY || header.e_machine == MACHINE_SUNWAY_LATER};
    if (reader->object) {
        reader->object(&object, reader->context);
    }
    if (object.is_sunway || header.e_type != ET_REL || elf_getshdrstrndx(elf, &section_names) != 0) {
        return;
    }
    GElf_Shdr about;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section)) && gelf_getshdr(section, &about);) {
        const char *name = elf_strptr(elf, section_names, about.sh_name);
        if (about.sh_type == SHT_SYMTAB && reader->symbol) {
            read_symbols(elf, section, about.sh_link, reader);
        } else if (reader->note && g_strcmp0(name, TARGET_NOTE_SECTION) == 0) {
            read_notes(section, reader);
        } else if (reader->pro_variant && g_strcmp0(name, PRO_VARIANT_SECTION) == 0) {
            Elf_Data *data = elf_getdata(section, NULL);
            if (data && data->d_buf) {
                reader->pro_variant(data->d_buf, data->d_size, reader->context);
            }
        }
    }
}

void object_read(const char *path, const struct object_reader *reader)
{
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return;
    }
    elf_version(EV_CURRENT);
    Elf *whole = elf_begin(file, ELF_C_READ_MMAP, NULL);
    if (elf_kind(whole) == ELF_K_AR) {
        Elf *member;
        for (Elf_Cmd next = ELF_C_READ_MMAP; (member = elf_begin(file, next, whole)); elf_end(member)) {
            const Elf_Arhdr *about = elf_getarhdr(member);
            read_elf(member, about ? about->ar_name : "?", reader);
            next = elf_next(member);
        }
    } else {
        read_elf(whole, NULL, reader);
    }
    elf_end(whole);
    close(file);
}
