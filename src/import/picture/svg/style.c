#include "picture/svg/style.h"

#include <string.h>

#define SPACES " \t\r\n"
#define RULES_PER_KEY_MAX 64 /* so that the work grows only with the number of elements */

struct rule {
    char **compounds; /* the outermost first */
    GArray *declarations;
    int64_t weight;
};

struct style_sheet {
    GHashTable *rules; /* lists of rules, keyed by the last name in their selector */
    int count;
};

static void clear_declaration(void *memory) {
    g_free(((struct declaration *)memory)->property);
    g_free(((struct declaration *)memory)->value);
}

static GArray *new_declarations(void) {
    GArray *list = g_array_new(FALSE, FALSE, sizeof(struct declaration));
    g_array_set_clear_func(list, clear_declaration);
    return list;
}

static void declare(GArray *list, const char *property, const char *value, bool is_attribute) {
    struct declaration declaration = {g_strdup(property), g_strstrip(g_strdup(value)),
                                      is_attribute};
    g_array_append_val(list, declaration);
}

/* Finds the first wanted character that is outside all brackets and quotes, or else the end of the
 * text. */
static const char *find_outside(const char *at, const char *wanted) {
    for (int depth = 0; *at && (depth > 0 || !strchr(wanted, *at)); at++) {
        const char *quote = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
        at = quote ? quote : at;
        depth += (*at == '(' || *at == '{') - (depth > 0 && (*at == ')' || *at == '}'));
    }
    return at;
}

static void read_declarations(const char *text, GArray *list) {
    for (const char *end; *text; text = end + (*end != '\0')) {
        end = find_outside(text, ";");
        g_autofree char *one = g_strndup(text, (size_t)(end - text));
        char *colon = strchr(one, ':'), *important = strstr(one, "!important");
        if (important)
            *important = '\0';
        if (colon) {
            *colon = '\0';
            declare(list, g_strstrip(one), colon + 1, false);
        }
    }
}

static void free_rule(void *memory) {
    struct rule *rule = memory;
    g_strfreev(rule->compounds);
    g_array_unref(rule->declarations);
    g_free(rule);
}

/* A compound selector, such as "g.a#b", is a sequence of names. */
static size_t name_length(const char *name) {
    return 1 + strcspn(name + 1, ".#:");
}

static void add_rule(struct style_sheet *sheet, const char *selector, GArray *declarations) {
    g_auto(GStrv) words = g_strsplit_set(selector, SPACES ">", 16);
    g_autoptr(GStrvBuilder) compounds = g_strv_builder_new();
    const char *key = NULL;
    int64_t weight = 0;
    for (char **word = words; *word; word++) {
        if (**word)
            g_strv_builder_add(compounds, *word);
        for (const char *name = *word; *name; name += name_length(name)) {
            weight += *name == '#' ? 10000 : strchr(".:", *name) ? 100 : *name != '*';
            key = name;
        }
    }
    if (!key)
        return;
    GPtrArray *rules = g_hash_table_lookup(sheet->rules, key);
    if (!rules)
        g_hash_table_insert(sheet->rules, g_strdup(key),
                            rules = g_ptr_array_new_with_free_func(free_rule));
    if (rules->len == RULES_PER_KEY_MAX)
        return;
    struct rule *rule = g_new(struct rule, 1);
    *rule = (struct rule){g_strv_builder_end(compounds), g_array_ref(declarations),
                          weight * INT32_MAX + sheet->count++};
    g_ptr_array_add(rules, rule);
}

/* At-rules, such as @media, are skipped, as librsvg also skips them. */
static void read_rules(struct style_sheet *sheet, char *text) {
    for (char *at = text, *end; (at = strstr(at, "/*")) && (end = strstr(at + 2, "*/")); at = end)
        memset(at, ' ', (size_t)(end + 2 - at));
    for (const char *at = text; *(at += strspn(at, SPACES));) {
        const char *open = find_outside(at, "{;");
        const char *close = *open == '{' ? find_outside(open + 1, "}") : open;
        if (*open == '{' && *at != '@') {
            g_autofree char *head = g_strndup(at, (size_t)(open - at));
            g_autofree char *body = g_strndup(open + 1, (size_t)(close - open - 1));
            g_autoptr(GArray) declarations = new_declarations();
            read_declarations(body, declarations);
            g_auto(GStrv) selectors = g_strsplit(head, ",", -1);
            for (char **selector = selectors; *selector; selector++)
                add_rule(sheet, *selector, declarations);
        }
        at = close + (*close != '\0');
    }
}

struct style_sheet *style_sheet_read(xmlNode *root) {
    struct style_sheet *sheet = g_new0(struct style_sheet, 1);
    sheet->rules =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (xmlNode *node = root; node; node = svg_next(root, node, svg_is(node, "foreignObject"))) {
        xmlChar *text = svg_is(node, "style") ? xmlNodeGetContent(node) : NULL;
        if (text)
            read_rules(sheet, (char *)text);
        xmlFree(text);
    }
    return sheet;
}

void style_sheet_free(struct style_sheet *sheet) {
    g_hash_table_unref(sheet->rules);
    g_free(sheet);
}

/* All the simple selectors that match this element. */
static char **names_of(const xmlNode *node) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add_many(names, "*", (const char *)node->name, NULL);
    if (node->parent->type != XML_ELEMENT_NODE)
        g_strv_builder_add(names, ":root");
    const char *id = svg_get(node, "id"), *classes = svg_get(node, "class");
    g_auto(GStrv) words = g_strsplit_set(classes ? classes : "", SPACES, 32);
    for (int i = id ? -1 : 0; i < 0 || words[i]; i++) {
        g_autofree char *name = g_strconcat(i < 0 ? "#" : ".", i < 0 ? id : words[i], NULL);
        g_strv_builder_add(names, name);
    }
    return g_strv_builder_end(names);
}

static bool matches_compound(const char *compound, const xmlNode *node) {
    g_auto(GStrv) own = names_of(node);
    for (; *compound; compound += name_length(compound)) {
        g_autofree char *name = g_strndup(compound, name_length(compound));
        if (!g_strv_contains((const char *const *)own, name))
            return false;
    }
    return true;
}

static bool matches(const struct rule *rule, const xmlNode *node) {
    int left = (int)g_strv_length(rule->compounds) - 1;
    if (!matches_compound(rule->compounds[left], node))
        return false;
    for (node = node->parent; left > 0 && node->type == XML_ELEMENT_NODE; node = node->parent)
        left -= matches_compound(rule->compounds[left - 1], node);
    return left == 0;
}

static int weakest_first(const void *a, const void *b) {
    const struct rule *one = *(struct rule *const *)a, *other = *(struct rule *const *)b;
    return (one->weight > other->weight) - (one->weight < other->weight);
}

static void add_from_rules(const struct style_sheet *sheet, const xmlNode *node, GArray *style) {
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    g_auto(GStrv) names = names_of(node);
    for (char **name = names; *name; name++) {
        const GPtrArray *rules = g_hash_table_lookup(sheet->rules, *name);
        for (guint i = 0; rules && i < rules->len; i++)
            if (matches(rules->pdata[i], node))
                g_ptr_array_add(found, rules->pdata[i]);
    }
    g_ptr_array_sort(found, weakest_first);
    for (guint i = 0; i < found->len; i++) {
        const GArray *list = ((struct rule *)found->pdata[i])->declarations;
        for (guint j = 0; j < list->len; j++)
            declare(style, g_array_index(list, struct declaration, j).property,
                    g_array_index(list, struct declaration, j).value, false);
    }
}

GArray *style_of(const struct style_sheet *sheet, const xmlNode *node) {
    static const char *const bulky[] = {"d", "points", "href", "style", NULL};
    GArray *style = new_declarations();
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next) {
        const char *name = (const char *)attribute->name;
        const xmlNode *text = attribute->children;
        if (!attribute->ns && text && text->content && !g_strv_contains(bulky, name) &&
            !strchr(name, ':'))
            declare(style, name, (const char *)text->content, true);
    }
    if (sheet->count > 0)
        add_from_rules(sheet, node, style);
    const char *own = svg_get(node, "style");
    if (own)
        read_declarations(own, style);
    return style;
}

const char *style_value(const GArray *style, const char *property) {
    for (guint i = style->len; i-- > 0;)
        if (strcmp(g_array_index(style, struct declaration, i).property, property) == 0)
            return g_array_index(style, struct declaration, i).value;
    return NULL;
}
