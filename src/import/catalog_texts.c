#include "import/catalog_texts.h"

#include <string.h>

#include "base/file.h"
#include "settings/settings.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void catalog_record(struct result *result, enum catalog_tag tag, const char *text) {
    result_append(result, &(char){(char)tag}, 1);
    result_append(result, text, strlen(text) + 1);
}

static char *read_text(struct result *result, const char *path, bool strictly) {
    struct error err;
    size_t size;
    result_depend_on(result, path);
    char *text = file_read_text(path, SETTINGS_MAX_BYTES, &size, &err);
    if (!text) {
        result_go_without(result, &err);
        result_note(result, "%s", err.text);
    } else if (strlen(text) != size || g_str_has_prefix(text, "{\\rtf") ||
               (strictly && !g_utf8_validate(text, -1, NULL))) {
        result_note(result, "%s: this is not plain UTF-8 text; save it as UTF-8", path);
        g_clear_pointer(&text, free);
    }
    return text;
}

char *catalog_read_settings(struct result *result, const char *path) {
    return read_text(result, path, false);
}

void catalog_add_settings(struct result *result, const char *path, const char *text) {
    catalog_record(result, TAG_SETTINGS_PATH, path);
    catalog_record(result, TAG_SETTINGS, text);
    static struct item_settings scratch;
    struct problems problems = {0};
    item_settings_apply_text(&scratch, text, path, &problems);
    for (int i = 0; i < problems.count; i++)
        catalog_record(result, TAG_SETTINGS_PROBLEM, problems.all[i].text);
    problems_clear(&problems);

    struct schedule schedule;
    folder_schedule_read(&schedule, text);
    if (!schedule_is_always_open(&schedule))
        catalog_record(result, TAG_SCHEDULED, "");
}

void catalog_add_caption(struct result *result, enum catalog_tag tag, const char *path) {
    g_autofree char *text = read_text(result, path, true);
    if (!text)
        return;
    g_autoptr(GString) caption = g_string_new(text + 3 * g_str_has_prefix(text, BYTE_ORDER_MARK));
    g_string_replace(caption, "\r\n", "\n", 0);
    g_strdelimit(caption->str, "\r", '\n');
    if (strlen(g_strstrip(caption->str)) < CAPTION_SIZE)
        catalog_record(result, tag, caption->str);
    else
        result_note(result, "%s: over the limit of %d bytes; shorten it", path, CAPTION_SIZE - 1);
}
