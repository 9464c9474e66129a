/* The page's own files, which the build embeds from page/. */
#pragma once

struct page_file {
    const char *name, *text;
};

extern const struct page_file page_files[]; /* ends with a NULL name */
