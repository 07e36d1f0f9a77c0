#include "cli/process/relay.h"

#include "text/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PIPE_BYTES = 64 * 1024, /* one read takes all that a pipe holds, so it splits no write of the child */
    NOISE_GRACE_MS = 200,
};

static bool has_failed;

void relay_open(struct relay *relay)
{
    int ends[2] = {-1, -1};
    if (relay->piped || relay->log || relay->noise) {
        if (pipe2(ends, O_CLOEXEC) != 0) {
            die(EXIT_FAILURE, "cannot make a pipe: %s", g_strerror(errno));
        }
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
        fcntl(ends[0], F_SETPIPE_SZ, PIPE_BYTES);
    }
    relay->from = ends[0];
    relay->to = ends[1];
}

void relay_enter_child(const struct relay *relay)
{
    if (relay->to >= 0) {
        dup2(relay->to, relay->stream);
    }
}

void relay_enter_parent(struct relay *relay)
{
    if (relay->to >= 0) {
        close(relay->to);
        relay->to = -1;
    }
}

static bool write_all(int fd, const char *text, size_t bytes)
{
    while (bytes > 0) {
        ssize_t written = write(fd, text, bytes);
        if (written >= 0) {
            text += written;
            bytes -= written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        } else {
            return false;
        }
    }
    return true;
}

static void deliver(struct relay *relay, const char *text, size_t bytes)
{
    struct output_log *log = relay->log;
    if (log && !log->failed && !write_all(log->fd, text, bytes)) {
        say("error: cannot write to '%s': %s; the rest of the output follows here", log->path,
            g_strerror(errno));
        log->failed = has_failed = true;
    }
    bool is_shown = !relay->hidden || (log && log->failed);
    if (is_shown && !write_all(relay->stream, text, bytes) && errno != EPIPE && !has_failed) {
        say("error: cannot write the job's output: %s", g_strerror(errno));
        has_failed = true;
    }
}

bool relay_has_failed(void)
{
    return has_failed;
}

static void deliver_without_noise(struct relay *relay, const char *text, int bytes)
{
    int done = 0;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(relay->noise, text, bytes, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start, end;
        g_match_info_fetch_pos(match, 0, &start, &end);
        deliver(relay, text + done, start - done);
        done = end;
    }
    deliver(relay, text + done, bytes - done);
}

static bool ends_inside_noise(const struct relay *relay, const char *text, ssize_t bytes)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(relay->noise, text, bytes, 0, G_REGEX_MATCH_PARTIAL_HARD, &match, NULL);
    while (g_match_info_matches(match)) {
        g_match_info_next(match, NULL);
    }
    return g_match_info_is_partial_match(match);
}

/* Noise may be written a line at a time. Returns the new length of the text. */
static ssize_t read_rest_of_noise(const struct relay *relay, char text[PIPE_BYTES], ssize_t bytes)
{
    ssize_t more = 1;
    while (more > 0 && ends_inside_noise(relay, text, bytes) &&
           poll(&(struct pollfd){.fd = relay->from, .events = POLLIN}, 1, NOISE_GRACE_MS) > 0) {
        more = read(relay->from, text + bytes, PIPE_BYTES - bytes);
        bytes += MAX(more, 0);
    }
    return bytes;
}

bool relay_pump(struct relay *relay)
{
    static char text[PIPE_BYTES];
    if (relay->from < 0) {
        return false;
    }
    ssize_t bytes = read(relay->from, text, sizeof text);
    if (bytes == 0) {
        close(relay->from);
        relay->from = -1;
    } else if (bytes > 0 && relay->noise) {
        deliver_without_noise(relay, text, (int)read_rest_of_noise(relay, text, bytes));
    } else if (bytes > 0) {
        deliver(relay, text, bytes);
    }
    return bytes > 0;
}
