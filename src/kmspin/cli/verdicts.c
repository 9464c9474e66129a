#include "cli/verdicts.h"

#include <stdio.h>
#include <string.h>

static const char *const words[] = {"pass", "fail", "skip"};

struct verdicts verdicts_start(const struct options *options, int count) {
    struct verdicts verdicts = {options->command->name, options->format,
                                .report = json_object_new_object()};
    verdicts.checks = json_set_array(verdicts.report, "checks");
    if (verdicts.format == FORMAT_TAP)
        printf("TAP version 13\n1..%d\n", count);
    fflush(stdout);
    return verdicts;
}

/* A JSON string is also a YAML string. */
static void print_yaml(json_object *row, const char *key, const char *name) {
    if (json_member(row, key))
        printf(
            "  %s: %s\n", name,
            json_object_to_json_string_ext(json_member(row, key), JSON_C_TO_STRING_NOSLASHESCAPE));
}

static void print_tap(json_object *row, enum verdict verdict, size_t number) {
    printf("%sok %zu - %s", verdict == VERDICT_FAIL ? "not " : "", number,
           json_get_text(row, "name"));
    if (verdict == VERDICT_SKIP) {
        printf(" # SKIP %s\n", json_get_text(row, "detail"));
        return;
    }
    puts("\n  ---");
    print_yaml(row, "detail", "message");
    print_yaml(row, "try", "try");
    puts("  ...");
}

void verdicts_add(struct verdicts *verdicts, const char *name, enum verdict verdict,
                  const char *detail, const char *advice) {
    json_object *row = json_append_object(verdicts->checks);
    json_set_text(row, "name", name);
    json_set_text(row, "result", words[verdict]);
    json_set_text(row, "detail", detail);
    if (verdict == VERDICT_FAIL)
        json_set_text(row, "try", advice);
    if (verdicts->format == FORMAT_TAP)
        print_tap(row, verdict, json_object_array_length(verdicts->checks));
    if (verdicts->format == FORMAT_TEXT)
        printf("%-11s %s  %s\n", name, words[verdict], detail);
    if (verdicts->format == FORMAT_TEXT && verdict == VERDICT_FAIL)
        printf("%18stry: %s\n", "", advice);
    fflush(stdout);
}

static void print_xml(const char *before, const char *text, const char *after) {
    fputs(before, stdout);
    for (; *text; text++)
        printf(strchr("<>&\"", *text) ? "&#%d;" : "%c", *text);
    fputs(after, stdout);
}

static bool has_verdict(json_object *row, enum verdict verdict) {
    return strcmp(json_get_text(row, "result"), words[verdict]) == 0;
}

static void print_junit(const struct verdicts *verdicts) {
    size_t count = 0, failures = 0, skipped = 0;
    json_object *row;
    for (; (row = json_element(verdicts->report, "checks", count)); count++) {
        failures += has_verdict(row, VERDICT_FAIL);
        skipped += has_verdict(row, VERDICT_SKIP);
    }
    printf("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
           "  <testsuite name=\"kmspin %s\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" "
           "skipped=\"%zu\">\n",
           verdicts->command, count, failures, skipped);
    for (size_t i = 0; (row = json_element(verdicts->report, "checks", i)); i++) {
        const char *detail = json_get_text(row, "detail");
        printf("    <testcase classname=\"kmspin.%s\" name=\"%s\">", verdicts->command,
               json_get_text(row, "name"));
        if (has_verdict(row, VERDICT_PASS)) {
            print_xml("<system-out>", detail, "</system-out>");
        } else if (has_verdict(row, VERDICT_SKIP)) {
            print_xml("<skipped message=\"", detail, "\"/>");
        } else {
            print_xml("<failure message=\"", detail, "\">");
            print_xml("try: ", json_get_text(row, "try"), "</failure>");
        }
        puts("</testcase>");
    }
    puts("  </testsuite>\n</testsuites>");
}

enum exit_status verdicts_finish(struct verdicts *verdicts, bool passed) {
    json_set_flag(verdicts->report, "passed", passed);
    if (verdicts->format == FORMAT_JSON)
        json_print(verdicts->report);
    else if (verdicts->format == FORMAT_JUNIT)
        print_junit(verdicts);
    else
        printf("%s%s\n", verdicts->format == FORMAT_TAP ? "# " : "", passed ? "PASS" : "FAIL");
    json_object_put(verdicts->report);
    return passed ? EXIT_DONE : EXIT_FAILED;
}
