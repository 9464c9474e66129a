/* The handlers. Each is in the file that its name starts with. */
#pragma once

#include "remote/request.h"

request_handler screen_get_status, screen_get_screenshot, screen_next, screen_switch;
request_handler listing_get, listing_get_thumbnail;
request_handler files_get, files_put_caption, files_put_order, files_make_folder;
request_handler trash_delete, trash_undo;
request_handler form_get, form_patch, form_list_shows;
request_handler storage_get, storage_bring_back;
request_handler export_get;
