#include "compiler/driver/process.h"

#include "compiler/diagnostic.h"
#include "compiler/driver/scratch.h"
#include "compiler/driver/words.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const struct {
    const char *program;
    const char *package;
} packages[] = {
    {SWEMU_CLANG, "clang-" SWEMU_LLVM_MAJOR},
    {"gcc", "gcc"},
    {"g++", "g++"},
    {"gfortran", "gfortran"},
    {"objcopy", "binutils"},
};

static enum echo echo_mode;

struct subprocess {
    volatile sig_atomic_t id; /* 0 once it has been waited for */
    int failure;              /* an errno value */
    int streams[3];
};

static struct subprocess running;

/* The child of process_prestart_clang, and the pipe from which it reads its arguments as a response file. */
static struct subprocess early;
static int early_pipe[2];

static void end_child(struct subprocess *child)
{
    if (child->id > 0) {
        /* The whole group, since gcc does not pass a signal on to its own children. */
        kill(-child->id, SIGKILL);
        waitpid(child->id, NULL, 0);
        child->id = 0;
    }
}

static void end_on_signal(int number)
{
    static const char crash[] = "sw5cc: internal error: swemu's compiler crashed, which is a bug in swemu\n";
    end_child(&running);
    end_child(&early);
    scratch_remove();
    if (number == SIGSEGV || number == SIGABRT || number == SIGBUS || number == SIGILL) {
        (void)!write(STDERR_FILENO, crash, sizeof crash - 1);
    }
    signal(number, SIG_DFL);
    raise(number);
}

void process_start(enum echo echo)
{
    static const int fatal[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGPIPE,
                                SIGXCPU, SIGSEGV, SIGABRT, SIGBUS,  SIGILL};
    static char handler_stack[64 * 1024];
    echo_mode = echo;
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_handler = end_on_signal, .sa_flags = SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction inherited;
        if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN) {
            sigaction(fatal[i], &action, NULL);
        }
    }
    signal(SIGXFSZ, SIG_IGN); /* so that the write fails, and we can say why */
    signal(SIGCHLD, SIG_DFL);
}

bool process_is_dry_run(void)
{
    return echo_mode == ECHO_ONLY;
}

void outcome_clear(struct outcome *outcome)
{
    if (outcome->output) {
        g_string_free(g_steal_pointer(&outcome->output), true);
    }
    if (outcome->errors) {
        g_string_free(g_steal_pointer(&outcome->errors), true);
    }
}

static void show(const GPtrArray *command)
{
    g_autoptr(GString) line = g_string_new(NULL);
    EACH_POINTER (const char *, word, command) {
        bool plain = *word && !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_+=/.,:")];
        g_autofree char *quoted = g_shell_quote(word);
        g_string_append_printf(line, " %s", plain ? word : quoted);
    }
    fprintf(stderr, "%s\n", line->str);
}

_Noreturn static void fail_for_memory(void)
{
    diagnose_error(NULL, 0, "cannot hold a temporary file in memory: %s", g_strerror(errno));
    exit(EXIT_FAILURE);
}

static int memory_file(void)
{
    int file = memfd_create("sw5cc", MFD_CLOEXEC);
    if (file < 0) {
        fail_for_memory();
    }
    return file;
}

static void write_input(int file, const GString *contents)
{
    for (size_t done = 0; contents && done < contents->len;) {
        ssize_t written = pwrite(file, contents->str + done, contents->len - done, (off_t)done);
        if (written <= 0) {
            fail_for_memory();
        }
        done += written;
    }
}

/* Closes the file too. */
static GString *read_back(int file)
{
    GString *contents = g_string_new(NULL);
    char block[64 * 1024];
    ssize_t bytes;
    while ((bytes = pread(file, block, sizeof block, (off_t)contents->len)) > 0) {
        g_string_append_len(contents, block, bytes);
    }
    close(file);
    return contents;
}

/* We read the linker's messages, so they must be in English; and gcc's temporary files go among ours. */
static char **child_environment(void)
{
    char **environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    return scratch_folder() ? g_environ_setenv(environment, "TMPDIR", scratch_folder(), true) : environment;
}

static void spawn(struct subprocess *child, GPtrArray *command)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3; i++) {
        posix_spawn_file_actions_adddup2(&actions, child->streams[i], i);
    }
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);

    g_auto(GStrv) environment = child_environment();
    char *const *vector = (char *const *)words_vector(command);
    pid_t id = 0;
    child->failure = posix_spawnp(&id, vector[0], &actions, &attributes, vector, environment);
    child->id = child->failure ? 0 : id;
    sigprocmask(SIG_SETMASK, &before, NULL);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
}

static void explain_failure(GString *errors, const char *program, int failure)
{
    g_string_append_printf(errors, "%s: error: cannot run %s: %s", program_invocation_short_name, program,
                           g_strerror(failure));
    for (size_t i = 0; i < G_N_ELEMENTS(packages); i++) {
        if (failure == ENOENT && g_str_equal(packages[i].program, program)) {
            g_string_append_printf(errors, "; install the package %s", packages[i].package);
        }
    }
    g_string_append_c(errors, '\n');
}

static struct outcome finish(struct subprocess *child, const GPtrArray *command)
{
    int status = 0;
    int failure = child->failure;
    while (!failure && waitpid(child->id, &status, 0) < 0) {
        failure = errno == EINTR ? 0 : errno;
    }
    child->id = 0;
    close(child->streams[0]);
    struct outcome outcome = {!failure && status == 0, read_back(child->streams[1]),
                              read_back(child->streams[2])};
    if (failure) {
        explain_failure(outcome.errors, command->pdata[0], failure);
    } else if (WIFSIGNALED(status)) {
        g_string_append_printf(outcome.errors, "%s: error: %s was ended by a signal: %s\n",
                               program_invocation_short_name, (const char *)command->pdata[0],
                               g_strsignal(WTERMSIG(status)));
    }
    return outcome;
}

static struct outcome run(GPtrArray *command, const GString *input)
{
    running = (struct subprocess){.streams = {memory_file(), memory_file(), memory_file()}};
    write_input(running.streams[0], input);
    spawn(&running, command);
    return finish(&running, command);
}

static void close_early(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(early.streams); i++) {
        close(early.streams[i]);
    }
    close(early_pipe[0]);
    close(early_pipe[1]);
}

void process_prestart_clang(void)
{
    if (echo_mode == ECHO_ONLY || early.id) {
        return;
    }
    /* These come first, so that the pipe cannot get the number of a standard stream that is closed. */
    early = (struct subprocess){.streams = {memory_file(), memory_file(), memory_file()}};
    if (pipe2(early_pipe, O_CLOEXEC) != 0) {
        fail_for_memory();
    }
    fcntl(early_pipe[0], F_SETFD, 0);
    fcntl(early_pipe[1], F_SETFL, O_NONBLOCK);
    g_autoptr(GPtrArray) command = words_of(SWEMU_CLANG);
    words_add_printf(command, "@/proc/self/fd/%d", early_pipe[0]);
    spawn(&early, command);
    if (early.failure) {
        close_early();
    }
}

void process_cancel_prestart(void)
{
    if (early.id) {
        end_child(&early);
        close_early();
    }
}

/* Returns false if the pipe cannot hold the arguments. clang goes on only when the pipe is closed. */
static bool release_early(const GPtrArray *command, const GString *input)
{
    g_autoptr(GString) arguments = g_string_new(NULL);
    for (guint i = 1; i < command->len; i++) {
        for (const char *byte = command->pdata[i]; *byte; byte++) {
            g_string_append_c(g_string_append_c(arguments, '\\'), *byte);
        }
        g_string_append_c(arguments, '\n');
    }
    if (write(early_pipe[1], arguments->str, arguments->len) != (ssize_t)arguments->len) {
        return false;
    }
    write_input(early.streams[0], input);
    close(early_pipe[0]);
    close(early_pipe[1]);
    return true;
}

struct outcome process_run(GPtrArray *command, const GString *input)
{
    if (echo_mode != ECHO_NOTHING) {
        show(command);
    }
    if (echo_mode == ECHO_ONLY) {
        return (struct outcome){true, g_string_new(NULL), g_string_new(NULL)};
    }
    if (input && early.id && g_str_equal(command->pdata[0], SWEMU_CLANG)) {
        if (release_early(command, input)) {
            return finish(&early, command);
        }
        process_cancel_prestart();
    }
    return run(command, input);
}

struct outcome process_query(GPtrArray *command)
{
    return run(command, NULL);
}

bool process_run_and_print(GPtrArray *command)
{
    g_auto(Outcome) outcome = process_run(command, NULL);
    fputs(outcome.output->str, stdout);
    fputs(outcome.errors->str, stderr);
    return outcome.succeeded;
}
