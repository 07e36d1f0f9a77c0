#include "engine/host/site.h"

#include "engine/host/image.h"

#include <fcntl.h>
#include <pthread.h>
#include <search.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    MOST_INLINED = 16
};

struct answer {
    site_t site;
    int count;
    struct place places[];
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static void *answers; /* trees of search.h */
static void *strings;
static FILE *helper;
static bool helper_was_started;

static int compare_sites(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct answer *)left)->site;
    uintptr_t b = (uintptr_t)((const struct answer *)right)->site;
    return (a > b) - (a < b);
}

static int compare_strings(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* Equal strings share an address, so places can be compared by pointer. */
static const char *intern(const char *text)
{
    char **known = tfind(text, &strings, compare_strings);
    if (known) {
        return *known;
    }
    char *copy = strdup(text);
    if (copy) {
        tsearch(copy, &strings, compare_strings);
    }
    return copy;
}

/* It ends by itself when this process does, and its socket closes. */
static FILE *start_helper(void)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return NULL;
    }
    char program[40];
    snprintf(program, sizeof program, "/proc/%d/exe", (int)getpid());
    char *arguments[] = {"addr2line",  "--addresses", "--functions", "--inlines",
                         "--demangle", "-e",          program,       NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    /* In a group of its own, the terminal's Ctrl-\ does not reach it. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    pid_t child;
    int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (error) {
        dprintf(STDERR_FILENO,
                "swemu: note: no source lines, since addr2line (from binutils) does not start: %s\n",
                strerror(error));
        close(ends[0]);
        return NULL;
    }
    return fdopen(ends[0], "r");
}

static bool read_line(char *line, int room)
{
    if (!fgets(line, room, helper)) {
        return false;
    }
    line[strcspn(line, "\n")] = '\0';
    return true;
}

const char *without_prefix(const char *name)
{
    static const char prefix[] = "slave_";
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static struct place parse_place(char *function, char *location)
{
    struct place place = {0};
    if (strcmp(function, "??") != 0) {
        function[strcspn(function, ".(")] = '\0';
        place.function = intern(without_prefix(function));
    }
    char *colon = strrchr(location, ':');
    if (colon && location[0] != '?' && colon[1] != '?') {
        *colon = '\0';
        place.line = (unsigned)strtoul(colon + 1, NULL, 10);
        place.file = intern(location);
    }
    return place;
}

/* An answer has no fixed length, so a second question, about address 0, marks its end. */
static int ask(uintptr_t offset, struct place *places)
{
    static char function[4096];
    static char location[4096];
    int bytes = snprintf(function, sizeof function, "%#lx\n0\n", (unsigned long)offset);
    if (send(fileno(helper), function, (size_t)bytes, MSG_NOSIGNAL) != bytes ||
        !read_line(function, sizeof function)) {
        return 0;
    }
    int count = 0;
    while (read_line(function, sizeof function) && strncmp(function, "0x", 2) != 0 &&
           read_line(location, sizeof location)) {
        if (count < MOST_INLINED) {
            places[count++] = parse_place(function, location);
        }
    }
    read_line(function, sizeof function);
    read_line(location, sizeof location);
    return count;
}

static struct answer *look_up(site_t site)
{
    struct place places[MOST_INLINED] = {{0}};
    int count = 0;
    if (image_holds(site)) {
        if (!helper_was_started) {
            helper_was_started = true;
            helper = start_helper();
        }
        count = helper ? ask((uintptr_t)site - 1 - image_bias(), places) : 0;
    }
    struct symbol symbol;
    if (count == 0 && symbol_at((const char *)site - 1, &symbol)) {
        places[0].function = symbol.name;
    }
    count += count == 0;
    struct answer *answer = malloc(sizeof *answer + (size_t)count * sizeof *places);
    if (answer) {
        answer->site = site;
        answer->count = count;
        memcpy(answer->places, places, (size_t)count * sizeof *places);
        tsearch(answer, &answers, compare_sites);
    }
    return answer;
}

int site_places(site_t site, const struct place **places)
{
    static const struct place nowhere;
    *places = &nowhere;
    if (!site) {
        return 1;
    }
    pthread_mutex_lock(&mutex);
    struct answer **known = tfind(&(struct answer){.site = site}, &answers, compare_sites);
    const struct answer *answer = known ? *known : look_up(site);
    pthread_mutex_unlock(&mutex);
    *places = answer ? answer->places : &nowhere;
    return answer ? answer->count : 1;
}

struct place site_place(site_t site)
{
    const struct place *places;
    site_places(site, &places);
    return places[0];
}

bool place_is_runtime(struct place place)
{
    static const char *const folders[] = {"engine/", "ldm/",   "dma/",    "slave/",
                                          "master/", "check/", "profile/"};
    /* __FILE__ may be spelt otherwise than the debugging information has it. */
    const char *own = site_place((char *)place_is_runtime + 1).file;
    const char *folder = own ? strstr(own, "engine/host/site.c") : NULL;
    size_t root_bytes = folder ? (size_t)(folder - own) : 0;
    if (!place.file || !folder || strncmp(place.file, own, root_bytes) != 0) {
        return false;
    }
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        if (strncmp(place.file + root_bytes, folders[i], strlen(folders[i])) == 0) {
            return true;
        }
    }
    return false;
}
