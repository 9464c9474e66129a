/* kmspin-setup does the jobs of an SD card image that are not about the picture. The image's
 * systemd units run it. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "control/client.h"
#include "control/json.h"
#include "control/message.h"
#include "setup/drive.h"
#include "setup/overwrite.h"

#define CLOCK_SHOWN_S 120

static bool read_drive(char **words, struct error *err) {
    return drive_read(words[1], words[2], err);
}

static bool overwrite(char **words, struct error *err) {
    return overwrite_in_place(words[1], STDIN_FILENO, err);
}

static bool show_message(char **words, struct error *err) {
    char request[CONTROL_REQUEST_SIZE] = "";
    for (int i = 0; words[i]; i++)
        text_append(request, sizeof request, "%s%s", i ? " " : "", words[i]);
    log_info("%s", request);
    char *reply = control_ask(request, NULL, err);
    bool ok = reply;
    free(reply);
    return ok;
}

/* A PC's clock may hold the local time, as Windows leaves it, and nothing but a person can tell. */
static bool question_clock(char **, struct error *err) {
    json_object *status = json_ask("status", NULL, err), *clock = json_member(status, "clock");
    if (json_get_flag(clock, "needed") && json_get_flag(clock, "trusted") &&
        !json_get_flag(clock, "synchronised") && json_get_number(clock, "utc_offset_min") != 0) {
        char text[CONTROL_REQUEST_SIZE];
        text_format(
            text, sizeof text,
            "By this computer's own clock, it is now %s. If that is wrong, set the clock in "
            "its firmware to UTC. Once it is right, write \"clock = utc\" in setup.conf.",
            json_get_text(clock, "time"));
        log_warn("%s", text);
        control_show("warn", "clock", CLOCK_SHOWN_S, "%s", text);
    }
    bool ok = status;
    json_object_put(status);
    return ok;
}

static const struct job {
    const char *name, *operands;
    int operand_count;
    bool (*run)(char **words, struct error *err);
} jobs[] = {
    {"read", "DRIVE OUT", 2, read_drive},
    {"overwrite", "FILE <TEXT", 1, overwrite},
    {"question-clock", "", 0, question_clock},
    {"say", "TOPIC SECONDS [WORD...]", 2, show_message},
    {"warn", "TOPIC SECONDS [WORD...]", 2, show_message},
};

int main(int argc, char **argv) {
    log_start(LEVEL_INFO);
    control_set_patience(FIRST_FRAME_WITHIN_S); /* these jobs run during the boot */
    for (const struct job *job = jobs; job < jobs + COUNT_OF(jobs); job++) {
        struct error err;
        if (argc < 2 + job->operand_count || strcmp(argv[1], job->name) != 0)
            continue;
        if (job->run(argv + 1, &err))
            return 0;
        log_error("%s", err.text);
        return 1;
    }
    for (const struct job *job = jobs; job < jobs + COUNT_OF(jobs); job++)
        log_error("usage: kmspin-setup %s %s", job->name, job->operands);
    return 2;
}
