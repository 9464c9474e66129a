#include "picture/formats/signatures.h"

#include <glib.h>
#include <string.h>

#include "base/util.h"

/* TGA has no signature, but few other files start with a valid TGA header. */
bool tga_recognises(const uint8_t *head, size_t size) {
    if (size <= 18 || head[1] > 1 || head[2] > 11 || !(head[2] & 3) || head[2] & 4)
        return false;
    bool has_palette = (head[2] & 3) == 1;
    return has_palette == head[1] && (has_palette || !(head[5] | head[6])) &&
           (head[12] | head[13]) && (head[14] | head[15]) && head[16] && head[16] <= 32 &&
           (head[16] % 8 == 0 || head[16] == 15);
}

bool pdf_recognises(const uint8_t *head, size_t size) {
    return memmem(head, MIN_OF(size, PDF_MARK_WITHIN_BYTES), "%PDF-", 5);
}

static bool is_svg_name(const char *name, size_t length) {
    return length >= 3 && memcmp(name + length - 3, "svg", 3) == 0 &&
           (length == 3 || name[length - 4] == ':');
}

bool svg_recognises(const uint8_t *head, size_t size) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < size; i++) /* reduces UTF-16 to ASCII, and drops a byte order mark */
        if (head[i] && head[i] < 0x80)
            g_string_append_c(text, (char)head[i]);
    const char *at = text->str + strspn(text->str, " \t\r\n");
    while (g_str_has_prefix(at, "<?") || g_str_has_prefix(at, "<!--")) {
        if (!(at = strstr(at, at[1] == '?' ? "?>" : "-->")))
            return true;
        at = strchr(at, '>') + 1;
        at += strspn(at, " \t\r\n");
        if (strlen(at) < sizeof "<!DOCTYPE svg")
            return true;
    }
    if (*at != '<')
        return false;
    at += g_str_has_prefix(at, "<!DOCTYPE ") ? strlen("<!DOCTYPE ") : 1;
    return is_svg_name(at, strcspn(at, " \t\r\n/>["));
}
