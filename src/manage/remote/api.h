/* The handlers. Each is in the file that its name starts with. */
#pragma once

#include "remote/request.h"

request_handler screen_get_status, screen_get_screenshot, screen_next, screen_switch;
request_handler listing_get, listing_get_thumbnail;
request_handler files_get, files_put, files_put_caption, files_put_order, files_make_folder;
request_handler deletions_delete, deletions_undo, deletions_list, deletions_remove,
    deletions_remove_all;
request_handler form_get, form_patch, form_list_shows;
request_handler versions_list, versions_restore, versions_remove, versions_bring_back,
    versions_restore_backup, versions_get_storage;
request_handler export_get;
