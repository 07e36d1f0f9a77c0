/* The order of the phases, and the optimiser's pipelines between them. */
#include "compiler/lower/lower.h"

#include "abi/operation.h"
#include "compiler/analysis/waits.h"
#include "compiler/diagnostic.h"
#include "compiler/ir/marks.h"
#include "compiler/isa/isa.h"
#include "compiler/lower/bodies.h"
#include "compiler/lower/cxx/passes.h"
#include "compiler/lower/memory/passes.h"
#include "compiler/lower/memory/storage.h"
#include "compiler/lower/optimise/passes.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/stack/frames.h"
#include "compiler/lower/stack/passes.h"
#include "compiler/lower/target.h"
#include "compiler/lower/tools/tools.h"
#include "compiler/observe/observe.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <string.h>

/* These put scalars in registers and show the shape of loops, but move and merge no access. */
#define PROMOTE "always-inline,function(lower-expect,sroa)"
#define TIDY "function(instsimplify,simplifycfg,adce,simplifycfg)"

/* Makes C++ look like C: its iterators and other small objects become scalars. It too moves no access. */
#define INLINE "cgscc(inline,function(sroa,instsimplify,simplifycfg)),globaldce"

/* LLVM's -O3 in two halves, since frames and the timed body need what lies between them. */
#define SIMPLIFY "thinlto-pre-link<O3>"

/* Loops over LDM are short, and interleaving would leave much of them to the scalar remainder. */
#define VECTORISE                                                                                           \
    "always-inline,globaldce,elim-avail-extern,function(mem2reg,float2int,lower-constant-intrinsics,"       \
    "loop(loop-rotate,loop-deletion),inject-tli-mappings,loop-vectorize<interleave-forced-only>,"           \
    "loop-load-elim,instcombine,"                                                                           \
    "simplifycfg<forward-switch-cond;switch-to-lookup;no-keep-loops;hoist-common-insts;sink-common-insts>," \
    "slp-vectorizer,vector-combine,instcombine,loop-unroll<O3>,instcombine,loop-mssa(licm),loop-sink,"      \
    "instsimplify,div-rem-pairs,simplifycfg)"

#define UNOPTIMISED "always-inline,function(mem2reg)"

/* The observed bodies spend their time in hooks, so they get only what is cheap to compile. */
#define AFTER_CHECKING "function(sroa,early-cse,simplifycfg),globaldce"
#define AFTER_TIMING "function(sroa,early-cse,loop-mssa(licm),simplifycfg),globaldce"
#define AFTER_TIMING_MASTER "function(mem2reg),globaldce"

/* A loop that has lost its hooks is worth more. */
#define AFTER_CLEAN_LOOPS                                                           \
    "function(sroa,early-cse,simplifycfg,loop(indvars,loop-unroll-full),early-cse," \
    "loop-mssa(licm),loop-vectorize<interleave-forced-only>,simplifycfg),globaldce"

struct lowering {
    const struct unit *unit;
    LLVMTargetMachineRef machine;
    LLVMModuleRef plain;
    GPtrArray *locals;
    GHashTable *frames; /* from frames_choose_charged */
    bool has_helpers;   /* or other marks that only the timed body keeps */
    bool failed;
};

static bool is_slave_cxx(const struct unit *unit)
{
    return unit->side == SIDE_SLAVE && unit->language == LANGUAGE_CXX;
}

/* Whether all bodies share the first round of inlining. At -O0 a debugger must find every function. */
static bool inlines_early(const struct unit *unit)
{
    return is_slave_cxx(unit) && unit->optimisation > 0;
}

const char *const *lower_clang_flags(const struct unit *unit)
{
    /* clang at -O0 would forbid inlining, and leave out what tells blocks apart. */
#define COMMON_FLAGS                                                                         \
    "-O2", "-g", "-gdwarf-4", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", \
        "-fno-finite-loops", "-fno-strict-return", "-fno-delete-null-pointer-checks",        \
        "-fno-strict-float-cast-overflow", "-fno-stack-protector", "-Wno-section"
    static const char *const fused[] = {COMMON_FLAGS, "-ffp-contract=on", NULL};
    static const char *const separate[] = {COMMON_FLAGS, "-ffp-contract=off", NULL};
    /* With aliases, two constructors would share a symbol's address and a comdat group. */
#define SLAVE_CXX_FLAGS COMMON_FLAGS, "-Xclang", "-mno-constructor-aliases"
    static const char *const cxx_fused[] = {SLAVE_CXX_FLAGS, "-ffp-contract=on", NULL};
    static const char *const cxx_separate[] = {SLAVE_CXX_FLAGS, "-ffp-contract=off", NULL};
    if (is_slave_cxx(unit)) {
        return unit->fused ? cxx_fused : cxx_separate;
    }
    return unit->fused ? fused : separate;
}

static void report_from_llvm(LLVMDiagnosticInfoRef diagnostic, void *data)
{
    struct lowering *lowering = data;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError) {
        char *text = LLVMGetDiagInfoDescription(diagnostic);
        diagnose_error(lowering->unit->path, 0, "%s", text);
        LLVMDisposeMessage(text);
        lowering->failed = true;
    }
}

static bool verify(const struct unit *unit, LLVMModuleRef module)
{
    char *text = NULL;
    bool broken = LLVMVerifyModule(module, LLVMReturnStatusAction, &text);
    if (broken) {
        diagnose_error(unit->path, 0, "a bug in swemu made invalid code for this file:\n%s", text);
    }
    LLVMDisposeMessage(text);
    return !broken;
}

static LLVMModuleRef read_input(const struct unit *unit, LLVMContextRef context, GBytes *input)
{
    size_t bytes = 0;
    const char *data = g_bytes_get_data(input, &bytes);
    if (unit->language == LANGUAGE_ASSEMBLY) {
        return isa_translate_file(unit, context, data, bytes);
    }
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(data, bytes, unit->path);
    LLVMModuleRef module = NULL;
    bool failed = LLVMParseBitcodeInContext2(context, buffer, &module);
    LLVMDisposeMemoryBuffer(buffer);
    if (!failed) {
        observe_restore_alignment(unit->chip, module);
        labels_number(module);
        tools_begin(unit, module);
    }
    if (!failed && ((unit->language == LANGUAGE_CXX && !template_vectors_verify(unit, module)) ||
                    !isa_lower_inline(unit, module))) {
        LLVMDisposeModule(module);
        return NULL;
    }
    return module;
}

/* The checker must not see a load that the program would have skipped. LLVM has the same care for its own. */
static void run_without_speculation(LLVMModuleRef module, const char *passes)
{
    IR_EACH_FUNCTION (function, module) {
        if (ir_has_attribute(function, LLVMAttributeFunctionIndex, "sanitize_thread")) {
            target_run_passes(NULL, module, passes); /* -fsanitize=thread needs the attribute to stay */
            return;
        }
    }
    IR_EACH_FUNCTION (function, module) {
        ir_add_attribute(function, LLVMAttributeFunctionIndex, "sanitize_thread");
    }
    target_run_passes(NULL, module, passes);
    IR_EACH_FUNCTION (function, module) {
        ir_remove_attribute(function, LLVMAttributeFunctionIndex, "sanitize_thread");
    }
}

static bool has_locals(LLVMValueRef function)
{
    return !LLVMIsDeclaration(function) && LLVMGetPreviousInstruction(ir_after_locals(function));
}

/* A function whose local escapes must not be inlined. Which locals do is clear only when the small functions
 * that pass references around are gone, so those that have no local go first. */
static void inline_early(const struct lowering *lowering)
{
    LLVMModuleRef module = lowering->plain;
    pointer_casts_hide(module, true); /* the program's own, and not those that SROA is about to make */
    g_autoptr(GPtrArray) held_back = g_ptr_array_new_with_free_func(g_free);
    IR_EACH_FUNCTION (function, module) {
        if (has_locals(function) && !ir_has_attribute(function, LLVMAttributeFunctionIndex, "noinline") &&
            !ir_has_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline")) {
            ir_add_attribute(function, LLVMAttributeFunctionIndex, "noinline");
            g_ptr_array_add(held_back, g_strdup(ir_name(function)));
        }
    }
    GHashTable *pinned = bodies_pin_variables(module);
    escape_marks_add_arrays(module);
    run_without_speculation(module, INLINE);
    EACH_POINTER (const char *, name, held_back) {
        LLVMValueRef function = LLVMGetNamedFunction(module, name);
        if (function) {
            ir_remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
        }
    }
    escape_marks_find_escapes(module, lowering->locals);
    run_without_speculation(module, INLINE);
    escape_marks_release(module);
    bodies_unpin(module, pinned);
    iterators_keep_in_bounds(module);
}

/* What all bodies have in common. */
static bool prepare(struct lowering *lowering)
{
    const struct unit *unit = lowering->unit;
    LLVMModuleRef module = lowering->plain;
    uncached_list(module);
    if (unit->side == SIDE_MASTER) {
        symbols_fix_main(module);
    }
    symbols_merge_inlines(module);
    pretty_names_respell(module, unit->language);
    if (is_slave_cxx(unit)) {
        linkage_settle_inlines(module);
        constructors_find_variables(module);
        exceptions_exempt_runtime(module);
    }
    if (unit->language != LANGUAGE_ASSEMBLY) {
        undefined_define_arithmetic(module);
    }
    lowering->locals = locals_describe(unit, module);
    if (unit->side == SIDE_SLAVE) {
        unset_add_marks(module, lowering->locals);
    }
    if (unit->optimisation == 0) {
        debug_copies_add(module, lowering->locals);
    }
    lowering->has_helpers = calls_keep_helpers(module) || LLVMGetNamedFunction(module, INSTRUCTION_MARK);
    alignment_raise_globals(unit, module);
    escape_marks_add_arrays(module);
    if (!verify(unit, module)) {
        return false;
    }
    target_run_passes(NULL, module, PROMOTE);
    unset_prune_marks(module);
    undefined_settle(module);
    if (unit->side == SIDE_SLAVE) {
        pointer_casts_protect(module);
    }
    run_without_speculation(module, TIDY);
    escape_marks_release(module);
    storage_drop_unused(module);
    if (!storage_lower(unit, module)) {
        return false;
    }
    if (is_slave_cxx(unit)) {
        constructors_move_to_cores(module);
        guards_add_locks(module);
    }
    if (inlines_early(unit)) {
        inline_early(lowering);
    }
    wait_points_insert(unit, module);
    if (unit->side == SIDE_SLAVE) {
        frames_add_variable(module, lowering->locals);
    }
    target_run_passes(NULL, module, "function(mem2reg)");
    calls_prepare(unit, module);
    if (unit->side == SIDE_SLAVE && unit->language == LANGUAGE_C) {
        pointer_casts_for_puns(module);
    }
    if (unit->side == SIDE_SLAVE && !inlines_early(unit)) {
        /* Fortran's loc() gives a host address, since a file that is not lowered may follow it. */
        pointer_casts_hide(module, unit->language != LANGUAGE_ASSEMBLY && unit->language != LANGUAGE_FORTRAN);
    }
    if (unit->side == SIDE_SLAVE) {
        escape_marks_find_escapes(module, lowering->locals);
    }
    if (unit->language != LANGUAGE_CXX || inlines_early(unit)) {
        waits_mark_loads(module);
    }
    return true;
}

static void inline_helpers(LLVMModuleRef module)
{
    ir_erase_calls(module, INSTRUCTION_MARK);
    calls_release_helpers(module, POLL_HELPER);
    target_run_passes(NULL, module, "always-inline,function(sroa)");
}

static void simplify(const struct lowering *lowering, LLVMModuleRef module)
{
    ir_erase_calls(module, UNSET_MARK);
    alignment_relax_accesses(module);
    locals_clear_small(module, lowering->locals);
    if (lowering->unit->side == SIDE_SLAVE) {
        escape_marks_add_escapes(module, lowering->locals, lowering->unit->optimisation > 0);
    }
    if (lowering->unit->optimisation > 0 && lowering->unit->language != LANGUAGE_ASSEMBLY) {
        target_run_passes(NULL, module, VERSIONING_PREPARATION);
        versioning_add_guards(module);
    }
    target_run_passes(NULL, module, lowering->unit->optimisation > 0 ? SIMPLIFY : "function(sroa)");
    escape_marks_release(module);
}

static void finish_observed(const struct lowering *lowering, LLVMModuleRef copy, const char *passes)
{
    bodies_forget_purity(copy);
    calls_release_helpers(copy, NULL);
    alignment_relax_accesses(copy);
    outlining_cut_long_functions(copy);
    target_run_passes(lowering->machine, copy, "always-inline");
    meters_separate(copy);
    target_run_passes(lowering->machine, copy, passes);
    meters_merge(copy);
    calls_keep_returns(copy);
    if (lowering->unit->optimisation > 0 && ports_optimise_observed(copy)) {
        target_run_passes(NULL, copy, "function(mem2reg)");
    }
}

/* Without inlining, a loop over an iterator would seem to wait. */
static void mark_waits_late(const struct unit *unit, LLVMModuleRef copy)
{
    if (unit->language == LANGUAGE_CXX && !inlines_early(unit)) {
        run_without_speculation(copy, "cgscc(inline,function(sroa,simplifycfg)),globaldce");
        waits_mark_loads(copy);
    }
}

static void make_checked(const struct lowering *lowering, LLVMModuleRef checked)
{
    mark_waits_late(lowering->unit, checked);
    if (lowering->unit->side == SIDE_SLAVE) {
        frames_add_fixed(checked, lowering->locals, lowering->frames, FRAME_ALL);
        target_run_passes(NULL, checked, "function(mem2reg)");
    } else {
        master_locals_announce(checked, lowering->locals);
    }
    if (lowering->unit->optimisation > 0) {
        /* This body will keep only its lines. Each test splits a block, and would carry the debug records of
         * all earlier instructions along, in quadratic time. */
        target_run_passes(NULL, checked, "strip-nonlinetable-debuginfo");
    }
    if (lowering->unit->side == SIDE_SLAVE && lowering->unit->language != LANGUAGE_ASSEMBLY) {
        run_without_speculation(checked, CLEAN_LOOPS_PREPARATION);
        clean_loops_add(checked);
    }
    observe_accesses(lowering->unit, checked);
    if (lowering->unit->side == SIDE_SLAVE) {
        storage_announce_overlays(checked);
    }
    unset_test_marks(checked, lowering->locals);
    bool has_clean_loops = LLVMGetNamedFunction(checked, CLEAN_TEST) && lowering->unit->optimisation > 0;
    finish_observed(lowering, checked, has_clean_loops ? AFTER_CLEAN_LOOPS : AFTER_CHECKING);
}

/* `early` is a copy from before the plain body lost its helpers, or NULL if the simplified plain body will
 * do. */
static LLVMModuleRef make_timed(const struct lowering *lowering, LLVMModuleRef early)
{
    LLVMModuleRef timed = early ? early : bodies_copy(lowering->plain, false);
    if (early) {
        simplify(lowering, timed);
    }
    mark_waits_late(lowering->unit, timed);
    frames_add_fixed(timed, lowering->locals, lowering->frames, FRAME_NEEDED);
    target_run_passes(NULL, timed, "function(mem2reg)");
    observe_costs(lowering->unit, timed);
    versioning_release_guards(timed);
    finish_observed(lowering, timed, AFTER_TIMING);
    return timed;
}

/* Most of a large program is master code, so this body gets no optimisation of its own. */
static LLVMModuleRef make_timed_master(const struct lowering *lowering)
{
    LLVMModuleRef timed = bodies_copy(lowering->plain, false);
    target_run_passes(NULL, timed, "strip-nonlinetable-debuginfo");
    if (lowering->unit->language == LANGUAGE_CXX) {
        waits_mark_loads(timed);
    }
    observe_costs(lowering->unit, timed);
    versioning_release_guards(timed);
    finish_observed(lowering, timed, AFTER_TIMING_MASTER);
    bodies_compile_quickly(timed);
    return timed;
}

static void make_bodies(struct lowering *lowering)
{
    LLVMModuleRef plain = lowering->plain;
    bool slave = lowering->unit->side == SIDE_SLAVE;
    GHashTable *pinned = bodies_pin(plain);
    LLVMModuleRef timed = NULL;
    if (lowering->has_helpers) {
        timed = slave ? bodies_copy(plain, false) : NULL;
        inline_helpers(plain);
    }
    bool for_debugger = lowering->unit->optimisation == 0; /* swemu debug --check runs the checked body */
    LLVMModuleRef checked = bodies_copy(plain, for_debugger);

    simplify(lowering, plain);
    if (slave) {
        observe_list_aliases(plain);
        lowering->frames = frames_choose_charged(plain, lowering->locals);
        timed = make_timed(lowering, timed);
        frames_add_fixed(plain, lowering->locals, lowering->frames, FRAME_NEEDED);
    } else {
        timed = make_timed_master(lowering);
    }
    versioning_release_guards(plain);
    calls_release_helpers(plain, NULL);
    if (lowering->unit->optimisation > 0) { /* or else a debugger must find the variables */
        outlining_cut_long_functions(plain);
        ports_optimise(lowering->unit->chip, plain);
    }
    target_vectorise(lowering->machine, plain, lowering->unit->optimisation > 0 ? VECTORISE : UNOPTIMISED);
    calls_keep_returns(plain);
    make_checked(lowering, checked);

    if (lowering->unit->language == LANGUAGE_CXX) {
        checked = bodies_separate_types(checked);
        timed = bodies_separate_types(timed);
    }
    bodies_join(plain, checked, SWEMU_BODY_CHECKED, for_debugger);
    bodies_join(plain, timed, SWEMU_BODY_TIMED, false);
    widening_apply(plain);
    bodies_finish(plain, pinned);
}

static GBytes *lower_module(struct lowering *lowering)
{
    const struct unit *unit = lowering->unit;
    if (!prepare(lowering)) {
        return NULL;
    }
    make_bodies(lowering);
    if (is_slave_cxx(unit)) {
        exceptions_end_frames(lowering->plain);
    }
    if (unit->side == SIDE_SLAVE) {
        addresses_translate(unit->chip, lowering->plain);
        ldm_stack_place(unit, lowering->plain, lowering->locals);
    }
    if (unit->side == SIDE_SLAVE && !symbols_add_prefix(unit, lowering->plain)) {
        return NULL;
    }
    if (is_slave_cxx(unit)) {
        linkage_separate_sides(lowering->plain);
    }
    if (unit->target_note) {
        target_add_note(lowering->plain, TARGET_NOTE_SECTION, unit->target_note,
                        strlen(unit->target_note) + 1);
    }
    tools_finish(unit, lowering->plain);
    symbols_give_sections(lowering->plain);
    return verify(unit, lowering->plain) ? target_emit(unit, lowering->machine, lowering->plain) : NULL;
}

GBytes *lower_unit(const struct unit *unit, GBytes *input)
{
    struct lowering lowering = {.unit = unit};
    LLVMContextRef context = LLVMContextCreate();
    LLVMContextSetDiagnosticHandler(context, report_from_llvm, &lowering);
    lowering.plain = read_input(unit, context, input);
    lowering.machine = lowering.plain ? target_create(unit, lowering.plain) : NULL;
    GBytes *object = lowering.machine ? lower_module(&lowering) : NULL;
    if (lowering.failed) {
        g_clear_pointer(&object, g_bytes_unref);
    }
    g_clear_pointer(&lowering.frames, g_hash_table_unref);
    g_clear_pointer(&lowering.locals, g_ptr_array_unref);
    g_clear_pointer(&lowering.machine, LLVMDisposeTargetMachine);
    LLVMContextDispose(context); /* and the module with it */
    return object;
}
