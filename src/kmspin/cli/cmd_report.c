/* kmspin report: one text for a bug report. It contains no settings and no content, and
 * print_line() filters out lines that may contain a secret. */
#include <fcntl.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/commands.h"
#include "control/board_facts.h"

typedef bool line_filter(const char *line);

static bool has_any(const char *line, const char *const *words) {
    while (*words && !strcasestr(line, *words))
        words++;
    return *words;
}

/* A message about a mistake quotes what was typed, and that may be the Wi-Fi's QR code. */
static void print_line(char *line) {
    static const char *const telltales[] = {"wifi:",    "passw", "secret", "token",
                                            "scene.qr", "://",   NULL};
    line[strcspn(line, "\n")] = '\0';
    text_make_printable(line);
    /* Messages about setup.conf never quote the file, so they are safe even if they mention a
     * password. */
    bool is_advice = strstr(line, "setup.conf") && !strchr(line, '"');
    puts(has_any(line, telltales) && !is_advice ? "(a line is left out, as it may hold a secret)"
                                                : line);
}

/* Records end with the separator. wanted may be NULL. */
static void print_stream(FILE *stream, int separator, line_filter *wanted) {
    char *line = NULL;
    for (size_t size = 0; stream && getdelim(&line, &size, separator, stream) > 0;)
        if (!wanted || wanted(line))
            print_line(line);
    free(line);
    if (stream)
        fclose(stream);
}

/* Prints the command's output and also its errors, which belong in the report too. Returns whether
 * it succeeded. */
static bool print_command(const char *const *words, line_filter *wanted) {
    int ends[2];
    pid_t pid;
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, ends[1], STDERR_FILENO);
    int code = posix_spawnp(&pid, words[0], &files, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&files);
    close(ends[1]);
    print_stream(fdopen(ends[0], "r"), '\n', wanted);
    int status = -1;
    if (code == 0)
        waitpid(pid, &status, 0);
    else
        printf("%s: %s\n", words[0], strerror(code));
    return status == 0;
}

static bool names_system(const char *line) {
    return has_any(line, (const char *const[]){"PRETTY_NAME=", NULL});
}

static bool tells_of_memory(const char *line) {
    return has_any(line, (const char *const[]){"MemTotal", "MemAvailable", "Cma", NULL});
}

static bool is_about_graphics(const char *line) {
    return has_any(line, (const char *const[]){"drm", "video=", "cma", "vc4", "v3d", "gpu", "hdmi",
                                               "i915", "modeset", "voltage", "kmspin", NULL});
}

/* The kernel repeats its whole command line, which may hold anything. */
static bool is_kernel_news(const char *line) {
    return is_about_graphics(line) && !strcasestr(line, "command line");
}

static void print_system(void) {
    struct utsname kernel = {0};
    uname(&kernel);
    printf("kmspin %s\n%s %s %s\n", KMSPIN_VERSION, kernel.sysname, kernel.release, kernel.machine);
    print_stream(fopen("/etc/os-release", "re"), '\n', names_system);
    print_stream(fopen("/sys/firmware/devicetree/base/model", "re"), '\n', NULL);
    print_stream(fopen("/sys/class/dmi/id/product_name", "re"), '\n', NULL);
    print_stream(fopen("/proc/cmdline", "re"), ' ', is_about_graphics);
    print_stream(fopen("/proc/meminfo", "re"), '\n', tells_of_memory);
}

/* The part of the status that needs no player. */
static void print_board_facts(void) {
    json_object *facts = json_object_new_object();
    board_facts_add(facts);
    command_print_system(facts);
    json_object_put(facts);
}

/* Prints the EDIDs in hex, which edid-decode can read. */
static void print_edids(void) {
    glob_t paths = {0};
    glob("/sys/class/drm/card*-*/edid", 0, NULL, &paths);
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        struct error ignored;
        size_t size = 0;
        char *edid = file_read_text(paths.gl_pathv[i], 32768, &size, &ignored);
        if (edid && size > 0)
            puts(paths.gl_pathv[i]);
        for (size_t at = 0; edid && at < size; at++)
            printf("%02x%c", (uint8_t)edid[at], at % 16 == 15 ? '\n' : ' ');
        free(edid);
    }
    globfree(&paths);
}

enum exit_status command_report(const struct options *options) {
    const char *self = "/proc/self/exe", *settings = options->settings.path;
    puts("== System");
    print_system();
    puts("\n== Status");
    if (!print_command((const char *[]){self, "status", NULL}, NULL))
        print_board_facts();
    puts("\n== Displays");
    print_command((const char *[]){self, "displays", settings ? "-c" : NULL, settings, NULL}, NULL);
    puts("\n== EDIDs");
    print_edids();
    puts("\n== The end of the journal");
    print_command((const char *[]){"journalctl", "--boot", "--unit=kmspin*", "--lines=100",
                                   "--no-hostname", "--output=short-monotonic", NULL},
                  NULL);
    puts("\n== The end of the boot before");
    print_command((const char *[]){"journalctl", "--boot=-1", "--unit=kmspin*", "--lines=30",
                                   "--no-hostname", "--output=short-monotonic", NULL},
                  NULL);
    puts("\n== The kernel on graphics");
    print_command((const char *[]){"journalctl", "--dmesg", "--lines=2000", "--no-hostname",
                                   "--output=short-monotonic", NULL},
                  is_kernel_news);
    return EXIT_DONE;
}
