#include "compiler/driver/compile/gnu.h"

#include "compiler/driver/command/sanitizer_flags.h"
#include "compiler/driver/compile/coverage_files.h"
#include "compiler/driver/compile/dialect.h"
#include "compiler/driver/compile/file_overrides.h"
#include "compiler/driver/compile/make_rule.h"
#include "compiler/driver/compile/openacc_regions.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"
#include "compiler/front/integers.h"
#include "compiler/regex.h"

#include <string.h>

#define ASM_START "\\b(?:asm|__asm|__asm__)\\s*(?:volatile|__volatile|__volatile__)?\\s*\\(\\s*\"\\s*"
#define TEXT_END "(?:\\s|\\\\[nt]|;)*\"\\s*"
#define ASM_END "(?::[\\s:]*(?:\"memory\"\\s*)?)?\\)"

/* The instructions that nearly every master holds. Any other fails in the host's assembler. */
static const struct {
    const char *pattern;
    const char *replacement;
} instructions[] = {
    {ASM_START "rtc\\s+%0" TEXT_END ":\\s*\"=&?r\"\\s*(\\((?:[^()]++|(?1))*\\))\\s*" ASM_END,
     "(\\1 = swemu_cycles())"},
    {ASM_START "memb" TEXT_END ASM_END, "swemu_fence()"},
};

static const char hooks[] = "unsigned long swemu_cycles(void); void swemu_fence(void);";

static gboolean replace_on_same_lines(const GMatchInfo *match, GString *result, gpointer replacement)
{
    g_autofree char *old_text = g_match_info_fetch(match, 0);
    g_autofree char *new_text = g_match_info_expand_references(match, replacement, NULL);
    g_string_append(result, g_strdelimit(new_text, "\n", ' '));
    for (const char *at = old_text; (at = strchr(at, '\n')); at++) {
        g_string_append_c(result, '\n');
    }
    return false;
}

static void replace_instructions(GString *text, bool is_cxx)
{
    for (size_t i = 0; i < G_N_ELEMENTS(instructions); i++) {
        g_autofree char *replaced = regex_replace(instructions[i].pattern, text->str, replace_on_same_lines,
                                                  (gpointer)instructions[i].replacement);
        if (replaced) {
            g_string_assign(text, replaced);
        }
    }
    /* The first line marker must stay first, since it names the unit. */
    g_autofree char *declarations = g_strdup_printf(is_cxx ? "\nextern \"C\" { %s }" : "\n%s", hooks);
    g_string_insert(text, (gssize)strcspn(text->str, "\n"), declarations);
}

static GPtrArray *base_command(const struct source *source)
{
    const struct request *request = source->request;
    bool is_cxx = source->unit.language == LANGUAGE_CXX;
    const char *standard = dialect_standard(request, source->unit.language);
    GPtrArray *command = words_new();
    /* As gnu89, GCC would let an old-style main return garbage. */
    words_add(command, is_cxx ? "g++" : "gcc", g_str_equal(standard, "-std=gnu89") ? "-std=gnu99" : standard,
              NULL);
    words_add(command, "-w", "-fpermissive", "-fno-strict-aliasing", "-fwrapv", "-fno-math-errno",
              "-fsigned-char", "-ffunction-sections", NULL);
    if (is_cxx && !(request->sanitizers & SANITIZE_UNDEFINED)) {
        /* Only with these does g++ return from a function that ends without its `return`. */
        words_add(command, "-fsanitize=unreachable", "-fsanitize-undefined-trap-on-error", NULL);
    } else if (!is_cxx) {
        words_add(command, "-fcommon", "-fgnu89-inline", NULL);
    }
    if (request->openmp) {
        words_add(command, "-fopenmp", NULL);
    }
    words_add_printf(command, "-O%d", request->optimisation);
    target_add_gnu_flags(&request->target, command);
    EACH_POINTER (const char *, flag, request->c_flags) {
        if (g_str_has_prefix(flag, "-f")) {
            words_add(command, flag, NULL);
        }
    }
    sanitizer_flags_add_for_gnu(request->sanitizers, SIDE_MASTER, command);
    return command;
}

GBytes *gnu_compile(const struct source *source)
{
    bool is_cxx = source->unit.language == LANGUAGE_CXX;
    g_autoptr(GPtrArray) first = base_command(source);
    const char *file = file_overrides_gnu_source(source->file, "-iquote", first);
    dialect_add_preprocessor_flags(source->request, SIDE_MASTER, first);
    const char *rule = make_rule_add_flags(source, first);
    words_add(first, "-E", "-x", is_cxx ? "c++" : "c", file, NULL);
    g_auto(Outcome) text = process_run(first, NULL);
    /* GCC's vectors convert in other ways than the vendor's. */
    if (!text.succeeded || strstr(text.output->str, "/swemu_simd_")) {
        return NULL;
    }
    make_rule_replace_path(rule, file, source->file);
    openacc_c_rewrite(source, text.output);
    replace_instructions(text.output, is_cxx);
    fix_integers(&source->unit, dialect_standard(source->request, source->unit.language), text.output);

    const char *object = scratch_path("gcc.o");
    g_autoptr(GPtrArray) second = base_command(source);
    coverage_add_gnu_flags(source->unit.coverage, second);
    words_add(second, "-c", "-o", object, "-x", is_cxx ? "c++-cpp-output" : "cpp-output", "-", NULL);
    g_auto(Outcome) compiled = process_run(second, text.output);
    return compiled.succeeded && make_rule_publish(source, rule) ? gnu_finish(source, object, NULL) : NULL;
}

GBytes *gnu_finish(const struct source *source, const char *object, const GPtrArray *edits)
{
    const char *note = source->unit.target_note;
    g_autoptr(GPtrArray) command = words_of("objcopy", "--add-section");
    words_add_printf(command, TARGET_NOTE_SECTION "=%s", scratch_file("note", note, strlen(note) + 1));
    if (edits) {
        words_add_list(command, edits);
    }
    words_add(command, object, NULL);
    if (!process_run_and_print(command)) {
        return NULL;
    }
    return process_is_dry_run() ? g_bytes_new(NULL, 0) : scratch_read(object);
}
