#include "picture/svg/review.h"

#include <string.h>

#include "picture/svg/fonts.h"
#include "picture/svg/probe.h"
#include "picture/svg/style.h"

#define VARIABLES_IN_A_VALUE_MAX 16
#define FINDINGS_MAX 40

struct reviewer {
    const char *path;
    struct result *result;
    struct style_sheet *sheet;
    GHashTable *texts;
    size_t notes_before;
};

/* An element, with a link to its ancestors. */
struct scope {
    xmlNode *node;
    GArray *style;
    const struct scope *outer;
};

static void report(const struct reviewer *reviewer, const char *kind, const char *name,
                   const char *advice) {
    if (reviewer->result->notes->len - reviewer->notes_before < FINDINGS_MAX * 200)
        result_note(reviewer->result, reviewer->path, "kmspin cannot draw %s%.60s; %s", kind, name,
                    advice);
}

static bool is_one_of(const char *word, const char *list) {
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == '|') && (!at[length] || at[length] == '|'))
            return true;
    return false;
}

static const char *inherited(const struct scope *scope, const char *property) {
    const char *value = NULL;
    for (; scope && (!value || strcmp(value, "inherit") == 0); scope = scope->outer)
        value = style_value(scope->style, property);
    return value;
}

/* ---- CSS ---- */

/* Replaces the first var(). Returns false if it has no value and no fallback. */
static bool replace_variable(const struct scope *scope, GString *value) {
    const char *start = strstr(value->str, "var("), *end = start + strlen("var(");
    for (int depth = 1; *end && (depth += (*end == '(') - (*end == ')')) > 0;)
        end++;
    g_autofree char *name =
        g_strndup(start + strlen("var("), (size_t)(end - start) - strlen("var("));
    char *fallback = strchr(name, ',');
    if (fallback)
        *fallback++ = '\0';
    const char *found = inherited(scope, g_strstrip(name));
    if (!found && !fallback)
        return false;
    gssize at = start - value->str;
    g_string_insert(g_string_erase(value, at, end - start + (*end == ')')), at,
                    found ? found : fallback);
    return true;
}

static void resolve_variables(const struct reviewer *reviewer, const struct scope *scope,
                              struct declaration *declaration) {
    g_autoptr(GString) value = g_string_new(declaration->value);
    for (int count = 0; strstr(value->str, "var("); count++) {
        if (count == VARIABLES_IN_A_VALUE_MAX || value->len > 4096 ||
            !replace_variable(scope, value)) {
            report(reviewer, "the CSS variable in ", declaration->value, "give it a plain value");
            return;
        }
    }
    g_free(declaration->value);
    declaration->value = g_strstrip(g_strdup(value->str));
    const char *own = svg_get(scope->node, "style");
    g_autofree char *style =
        g_strdup_printf("%s;%s:%s", own ? own : "", declaration->property, declaration->value);
    svg_set(scope->node, "style", style);
}

static bool is_drawable_color(const char *value) {
    return !strchr(value, '(') || g_str_has_prefix(value, "url(") || probe_color(value);
}

/* Editors write a plain colour as a fallback before a newer colour syntax, and librsvg then uses
 * the fallback. */
static void check_color(const struct reviewer *reviewer, const GArray *style, guint last) {
    const struct declaration *all = &g_array_index(style, struct declaration, 0);
    for (guint i = 0; i <= last; i++)
        if (strcmp(all[i].property, all[last].property) == 0 && is_drawable_color(all[i].value))
            return;
    if (!strstr(all[last].value, "var("))
        report(reviewer, "the CSS colour ", all[last].value, "write it as #rrggbb");
}

static void check_feature(const struct reviewer *reviewer, const struct scope *scope,
                          const struct declaration *declaration) {
    static const struct {
        const char *property, *harmless, *probe;
        bool is_attribute_too, is_for_text;
    } features[] = {
        {"transform-origin", "0|0 0|0px 0px|left top|top left", "style='transform-origin:9px 9px'",
         true, false},
        {"transform", "none", "style='transform:scale(0.5)'", false, false},
        {"translate", "none|0", "style='translate:3px'", false, false},
        {"rotate", "none|0deg", "style='rotate:30deg'", false, false},
        {"scale", "none|1", "style='scale:0.5'", false, false},
        {"clip-path", "none|inherit", "style='clip-path:circle(10%)'", true, false},
        {"mask-image", "none", "style='mask-image:linear-gradient(#0000,#0000)'", false, false},
        {"d", "none", "style='d:path(\"M0 0h2v2z\")'", false, false},
        {"r", "", "style='r:1px'", false, false},
        {"text-transform", "none", "style='text-transform:uppercase'", false, true},
        {"text-shadow", "none", "style='text-shadow:2px 2px red'", false, true},
        {"dominant-baseline", "auto|alphabetic|no-change", "dominant-baseline='hanging'", true,
         true},
        {"textLength", "", "textLength='22'", true, true},
    };
    const char *name = declaration->property, *value = declaration->value;
    for (int i = 0; i < COUNT_OF(features); i++) {
        if (strcmp(name, features[i].property) != 0 || is_one_of(value, features[i].harmless) ||
            (declaration->is_attribute && !features[i].is_attribute_too) ||
            (features[i].is_for_text &&
             !is_one_of((const char *)scope->node->name, "text|tspan|g|svg")) ||
            (features[i].is_for_text && g_hash_table_size(reviewer->texts) == 0) ||
            (!strcmp(name, "clip-path") && g_str_has_prefix(value, "url(")) ||
            (!strcmp(name, "transform-origin") && !style_value(scope->style, "transform")))
            continue;
        if (!probe_attributes(features[i].probe))
            report(reviewer, "the CSS feature ", name,
                   features[i].is_for_text ? "convert the text to outlines"
                                           : "export it from a drawing program, or as PNG");
    }
    if (strstr(value, "calc(") && name[0] != '-' && !g_str_has_prefix(name, "animation"))
        report(reviewer, "the CSS feature ", "calc()", "write plain numbers");
}

static bool is_strongest(const GArray *style, guint index) {
    const struct declaration *own = &g_array_index(style, struct declaration, index);
    return style_value(style, own->property) == own->value;
}

static void resolve_all_variables(const struct reviewer *reviewer, const struct scope *scope) {
    for (guint i = 0; i < scope->style->len; i++) {
        struct declaration *declaration = &g_array_index(scope->style, struct declaration, i);
        if (declaration->property[0] != '-' && strstr(declaration->value, "var(") &&
            !g_str_has_prefix(declaration->value, "light-dark(") && is_strongest(scope->style, i))
            resolve_variables(reviewer, scope, declaration);
    }
}

static void check_declarations(const struct reviewer *reviewer, const struct scope *scope) {
    for (guint i = 0; i < scope->style->len; i++) {
        const struct declaration *declaration = &g_array_index(scope->style, struct declaration, i);
        if (!is_strongest(scope->style, i))
            continue;
        if (is_one_of(declaration->property, "fill|stroke|color|stop-color|flood-color"))
            check_color(reviewer, scope->style, i);
        check_feature(reviewer, scope, declaration);
    }
}

/* A browser paints the root element's CSS background behind the whole picture, so add a rectangle
 * for it. */
static void paint_background(const struct reviewer *reviewer, const struct scope *scope) {
    const char *color = style_value(scope->style, "background-color");
    color = color ? color : style_value(scope->style, "background");
    if (!color || is_one_of(color, "none|transparent|0 0") ||
        g_str_has_prefix(color, "light-dark("))
        return;
    if (!probe_color(color)) {
        report(reviewer, "the CSS background ", color, "draw it as a rectangle");
        return;
    }
    const char *box = svg_get(scope->node, "viewBox");
    char *rest = (char *)(box ? box : "0 0");
    double left = g_ascii_strtod(rest, &rest),
           top = g_ascii_strtod(rest + strspn(rest, ", "), NULL);
    g_autofree char *place = g_strdup_printf("translate(%f %f)", left, top);
    g_autofree char *style = g_strconcat("stroke:none;opacity:1;fill:", color, NULL);
    xmlNode *rectangle = xmlNewDocNode(scope->node->doc, NULL, (const xmlChar *)"rect", NULL);
    const char *const attributes[][2] = {
        {"width", "100%"}, {"height", "100%"}, {"transform", place}, {"style", style}};
    for (int i = 0; i < COUNT_OF(attributes); i++)
        svg_set(rectangle, attributes[i][0], attributes[i][1]);
    if (scope->node->children)
        xmlAddPrevSibling(scope->node->children, rectangle);
    else
        xmlAddChild(scope->node, rectangle);
}

/* ---- Text ---- */

static bool has_letters(const char *text) {
    return text && text[strspn(text, " \t\r\n")];
}

/* In the "font" shorthand, the families come after the size. */
static const char *families_of(const struct scope *scope) {
    for (; scope; scope = scope->outer) {
        const char *families = style_value(scope->style, "font-family");
        const char *all = style_value(scope->style, "font");
        if (families && strcmp(families, "inherit") != 0)
            return families;
        for (const char *at = all; at && *at && !strchr("\"',", *at); at += strspn(at, " ")) {
            families = g_ascii_isdigit(*at) ? at + strcspn(at, " ") : families;
            at += strcspn(at, " ");
        }
        if (all && families)
            return families;
    }
    return "";
}

static void gather_text(const struct reviewer *reviewer, const struct scope *scope) {
    for (const xmlNode *child = scope->node->children; child; child = child->next)
        if (child->type == XML_TEXT_NODE && has_letters((const char *)child->content))
            svg_fonts_add(reviewer->texts, families_of(scope), (const char *)child->content);
}

/* ---- Elements ---- */

static bool has_content(xmlNode *node) {
    xmlChar *text = xmlNodeGetContent(node);
    bool has_text = has_letters((const char *)text);
    xmlFree(text);
    return has_text || (svg_is(node, "foreignObject") && xmlFirstElementChild(node));
}

/* Returns whether librsvg draws the element. */
static bool check_element(const struct reviewer *reviewer, xmlNode *node) {
    const char *name = (const char *)node->name;
    bool is_text = is_one_of(name, "foreignObject|flowRoot") ||
                   (svg_is(node, "textPath") &&
                    !probe_content("<text fill='red'><textPath href='#p'>ab</textPath></text>"));
    bool is_paint = is_one_of(name, "meshgradient|meshGradient|hatch|solidcolor|solidColor|video");
    if (is_paint || (is_text && has_content(node)))
        report(reviewer, "the element ", name,
               is_text ? "convert the text to outlines, or export it as PNG" : "export it as PNG");
    if (svg_is(node, "script"))
        result_remark(reviewer->result, "its script is not run");
    return !is_text && !is_paint;
}

static void check_animation(const struct reviewer *reviewer, const struct scope *scope) {
    const char *css = style_value(scope->style, "animation");
    css = css ? css : style_value(scope->style, "animation-name");
    bool is_element =
        is_one_of((const char *)scope->node->name, "animate|animateTransform|animateMotion|set");
    if (!is_element && (!css || strcmp(css, "none") == 0))
        return;
    const GArray *style = is_element && scope->outer ? scope->outer->style : scope->style;
    const char *opacity = style_value(style, "opacity"),
               *offset = style_value(style, "stroke-dashoffset");
    if ((opacity && g_ascii_strtod(opacity, NULL) == 0) ||
        (offset && g_ascii_strtod(offset, NULL) != 0) ||
        g_strcmp0(style_value(style, "visibility"), "hidden") == 0)
        report(reviewer, "the parts that appear only during its animation", "",
               "export it without the animation");
    result_remark(reviewer->result, "its animation is not played");
}

static void review(const struct reviewer *reviewer, xmlNode *node, const struct scope *outer) {
    g_autoptr(GArray) style = style_of(reviewer->sheet, node);
    const struct scope scope = {node, style, outer};
    if (g_strcmp0(style_value(style, "display"), "none") == 0 || !check_element(reviewer, node))
        return;
    resolve_all_variables(reviewer, &scope);
    if (is_one_of((const char *)node->name, "text|tspan|textPath") || svg_is(node->parent, "text"))
        gather_text(reviewer, &scope);
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child))
        if (!is_one_of((const char *)child->name, "title|desc|style"))
            review(reviewer, child, &scope);
    check_declarations(reviewer, &scope);
    check_animation(reviewer, &scope);
    if (!outer)
        paint_background(reviewer, &scope);
}

void svg_review(xmlNode *root, const char *path, struct result *result) {
    g_autoptr(GHashTable) texts = svg_fonts_start();
    struct reviewer reviewer = {path, result, style_sheet_read(root), texts, result->notes->len};
    review(&reviewer, root, NULL);
    svg_fonts_check(texts, path, result);
    style_sheet_free(reviewer.sheet);
}
