#include "text/output.h"

#include "text/message.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool can_create_beside(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return access(folder, W_OK | X_OK) == 0;
}

const char *output_refusal(const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return g_strerror(EISDIR);
    }
    bool writable = access(path, W_OK) == 0 || (errno == ENOENT && can_create_beside(path));
    return writable ? NULL : g_strerror(errno);
}

/* As /dev/stdout is, when the shell has sent our output to a file. */
static bool is_own_stream(const struct stat *file)
{
    struct stat stream;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev && stream.st_ino == file->st_ino) {
            return true;
        }
    }
    return false;
}

bool output_keep_earlier(const char *path)
{
    struct stat file;
    bool is_kept =
        stat(path, &file) == 0 && S_ISREG(file.st_mode) && file.st_size > 0 && !is_own_stream(&file);
    if (is_kept) {
        say("warning: this run has nothing to report, so %s still holds the earlier report", path);
    }
    return is_kept;
}

static const char *replace(const char *path, const char *text, int mode)
{
    g_autoptr(GError) error = NULL;
    GFileSetContentsFlags flags = G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING;
    return g_file_set_contents_full(path, text, -1, flags, mode, &error) ? NULL
                                                                         : g_intern_string(error->message);
}

static const char *write_through(const char *path, const char *text)
{
    FILE *stream = fopen(path, "we");
    if (!stream) {
        return g_strerror(errno);
    }
    bool written = fputs(text, stream) != EOF;
    return fclose(stream) == 0 && written ? NULL : g_strerror(errno);
}

const char *output_write(const char *path, const char *text)
{
    struct statx file;
    if (statx(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS, &file) != 0) {
        return errno == ENOENT ? replace(path, text, DEFFILEMODE) : write_through(path, text);
    }
    /* A container may have the one file mounted, and nothing can be renamed over that. */
    bool replaceable = S_ISREG(file.stx_mode) && file.stx_nlink == 1 && file.stx_uid == geteuid() &&
                       !(file.stx_attributes & STATX_ATTR_MOUNT_ROOT) && can_create_beside(path);
    return replaceable ? replace(path, text, file.stx_mode & ACCESSPERMS) : write_through(path, text);
}
