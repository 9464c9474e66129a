/* The handlers that routes.c calls. Each is in the file that its name starts with. */
#pragma once

#include "remote/change.h"

request_handler page_get;
request_handler screen_get_status, screen_get_screenshot, screen_next, screen_switch;
request_handler file_list_get, file_list_get_thumbnail;
request_handler files_get;
request_handler deletions_list;
request_handler settings_api_get, settings_api_list_shows;
request_handler versions_list, versions_restore_backup, versions_get_storage;
request_handler export_get;

change_handler files_put, files_put_caption, files_put_order, files_make_folder;
change_handler deletions_delete, deletions_undo, deletions_remove, deletions_remove_all;
change_handler settings_api_patch;
change_handler versions_restore, versions_remove, versions_bring_back;
