/* Which CSS declarations reach an element. It knows selectors of tags, classes and ids, alone or
 * one within another, which is all that drawing programs write. */
#pragma once

#include "picture/svg/document.h"

struct declaration {
    char *property, *value;
    bool is_attribute;
};

struct style_sheet;

struct style_sheet *style_sheet_read(xmlNode *root);
void style_sheet_free(struct style_sheet *sheet);

/* Of struct declaration, the weakest first. An element's attributes are among them. */
GArray *style_of(const struct style_sheet *sheet, const xmlNode *node);

/* The strongest value of a property among them, or NULL. */
const char *style_value(const GArray *style, const char *property);
