/* Finds the CSS declarations that apply to an element. It supports type, class and id selectors,
 * alone or with descendant combinators, which is all that drawing programs write. */
#pragma once

#include "picture/svg/document.h"

struct declaration {
    char *property, *value;
    bool is_attribute;
};

struct style_sheet;

struct style_sheet *style_sheet_read(xmlNode *root);
void style_sheet_free(struct style_sheet *sheet);

/* Returns an array of struct declaration, with the lowest priority first. It includes the element's
 * attributes. */
GArray *style_of(const struct style_sheet *sheet, const xmlNode *node);

/* The value of a property's declaration with the highest priority, or NULL. */
const char *style_value(const GArray *style, const char *property);
