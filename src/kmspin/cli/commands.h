/* One function for each command. They are in the cmd_NAME.c files. */
#pragma once

#include "cli/options.h"

enum exit_status command_run(const struct options *options);
enum exit_status command_poster(const struct options *options);
enum exit_status command_render(const struct options *options);
enum exit_status command_check(const struct options *options);
enum exit_status command_displays(const struct options *options);
enum exit_status command_selftest(const struct options *options);
enum exit_status command_burn_in(const struct options *options);
enum exit_status command_bench(const struct options *options);
enum exit_status command_status(const struct options *options);
enum exit_status command_report(const struct options *options);
enum exit_status command_screenshot(const struct options *options);
enum exit_status command_reload(const struct options *options);
enum exit_status command_next(const struct options *options);
enum exit_status command_previous(const struct options *options);
enum exit_status command_goto(const struct options *options);
enum exit_status command_display(const struct options *options);

/* Prints the lines about an SD card image's system and its last update, if the status has them. */
struct json_object;
void command_print_system(struct json_object *status);
