# Compiling and linking. CC, CFLAGS, CPPFLAGS, LDFLAGS and PKG_CONFIG are the user's; what the
# project needs is kept apart from them.

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

CORE_PACKAGES := egl glesv2 gbm libdrm libudev libinput inih json-c libpng cglm libxxhash \
    $(if $(filter 1,$(SYSTEMD)),libsystemd)
IMPORT_PACKAGES := gdk-pixbuf-2.0 lcms2 libjpeg libpng libexif libwebpdemux libwebpmux libwebp \
    librsvg-2.0 pangocairo fontconfig libqrencode json-c cglm draco inih libxxhash libtiff-4 libxml-2.0 libzip
# The helper loads these only when a file needs them, so only their headers count.
OPTIONAL_PACKAGES := poppler-glib libjxl libheif
REMOTE_PACKAGES := glib-2.0 libmicrohttpd gnutls libcurl libarchive libwebp libpng json-c inih cglm libxxhash

# Asks pkg-config only when a recipe needs the answer, and then only once.
lazy = $(eval $(1) = $$(eval $(1) := $$$$(shell $(2)))$$($(1)))
as_system = | sed 's/\(^\| \)-I/ -isystem /g'
$(call lazy,CORE_CFLAGS,$$$$(PKG_CONFIG) --cflags $(CORE_PACKAGES) $(as_system))
$(call lazy,CORE_LIBS,$$$$(PKG_CONFIG) --libs $(CORE_PACKAGES))
$(call lazy,IMPORT_CFLAGS,$$$$(PKG_CONFIG) --cflags $(IMPORT_PACKAGES) $(OPTIONAL_PACKAGES) $(as_system))
$(call lazy,IMPORT_LIBS,$$$$(PKG_CONFIG) --libs $(IMPORT_PACKAGES))
$(call lazy,REMOTE_CFLAGS,$$$$(PKG_CONFIG) --cflags $(REMOTE_PACKAGES) $(as_system))
$(call lazy,REMOTE_LIBS,$$$$(PKG_CONFIG) --libs $(REMOTE_PACKAGES))

# C23 and C++23, by the names that Debian 12's cross compilers and clang-tidy also know.
C_STANDARD := -std=c2x
CXX_STANDARD := -std=c++2b
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla $(if $(WERROR),-Werror)
TIME_BITS := -D_TIME_BITS=64
OUR_CPPFLAGS = -Isrc -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(TIME_BITS) \
    -DKMSPIN_VERSION='"$(VERSION)"' -DKMSPIN_SYSCONFDIR='"$(SYSCONFDIR)"'
COMMON_FLAGS = $(OUR_CPPFLAGS) $(WARNINGS) $(TARGET_FLAGS) $(TARGET_INCLUDES) $(CPPFLAGS)
COMPILE = $(CC) $(C_STANDARD) $(COMMON_FLAGS) $(CFLAGS)
LINK = $(CC) $(TARGET_FLAGS) $(CFLAGS) -Wl,--as-needed $(TARGET_LDFLAGS) $(LDFLAGS)

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
module = $(foreach name,$(1),$(wildcard src/$(name)/*.c))

# The part of src/content that needs no GLib.
NAME_SOURCES := src/content/names.c src/content/settings_names.c
CORE_SOURCES := $(NAME_SOURCES) $(call module,base flat settings scene show assets gpu render kms display input \
        control daemon cli) \
    src/service/$(if $(filter 1,$(SYSTEMD)),systemd,unmanaged).c
IMPORT_SOURCES := $(call module,import) $(wildcard src/import/*/*.c src/import/*/*.cpp)
SHADERS := $(wildcard shaders_gles/*.vert shaders_gles/*.frag)
CORE_OBJECTS := $(call objects,$(CORE_SOURCES)) $(BUILD)/obj/shaders.o
IMPORT_OBJECTS := $(call objects,$(IMPORT_SOURCES) $(call module,base flat settings content))
SETUP_OBJECTS := $(call objects,$(NAME_SOURCES) $(call module,base settings setup) src/control/client.c \
    src/control/message.c)
STORE_SOURCES := $(call module,base flat settings content store) src/assets/asset.c src/assets/helper_job.c \
    src/control/client.c src/control/message.c
DELIVER_OBJECTS := $(call objects,$(STORE_SOURCES) $(call module,deliver))
REMOTE_OBJECTS := $(call objects,$(STORE_SOURCES) $(call module,remote) src/control/json.c \
    src/control/screenshot.c) $(BUILD)/obj/page.o
PROGRAMS := $(BUILD)/kmspin $(if $(filter 1,$(IMPORT)),$(BUILD)/kmspin-import) \
    $(if $(filter 1,$(REMOTE)),$(BUILD)/kmspin-remote $(BUILD)/kmspin-deliver $(BUILD)/kmspin-setup)

# "make V=1" shows whole command lines.
say = $(if $(V),,@echo '  $(1) $@' &&) mkdir -p $(@D) &&

.PHONY: all FORCE
all: $(PROGRAMS)
	$(if $(BOARD),@echo "$(BUILD)/kmspin runs on $(BOARD_RUNS_ON).")

$(BUILD)/kmspin: $(CORE_OBJECTS)
	$(call say,link) $(LINK) -o $@ $^ $(CORE_LIBS) -lm -ldl -pthread $(CHECK_PROGRAM)

$(BUILD)/kmspin-import: $(IMPORT_OBJECTS)
	$(call say,link) $(LINK) -o $@ $^ $(IMPORT_LIBS) -lgif -lmeshoptimizer -lstdc++ -lm -ldl $(CHECK_PROGRAM)

$(BUILD)/kmspin-remote: $(REMOTE_OBJECTS)
$(BUILD)/kmspin-deliver: $(DELIVER_OBJECTS)
$(BUILD)/kmspin-setup: $(SETUP_OBJECTS)
$(BUILD)/kmspin-remote $(BUILD)/kmspin-deliver $(BUILD)/kmspin-setup:
	$(call say,link) $(LINK) -o $@ $^ $(REMOTE_LIBS) -lm -ldl -pthread $(CHECK_PROGRAM)

$(call objects,$(call module,store deliver remote setup)): $(BUILD)/obj/%.o: %.c $(BUILD)/flags
	$(call say,compile) $(COMPILE) $(REMOTE_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/page.c: tools/embed-page.sh $(wildcard page/*)
	$(call say,embed) $^ >$@

$(BUILD)/obj/page.o: $(BUILD)/obj/page.c $(BUILD)/flags
	$(call say,compile) $(COMPILE) $(REMOTE_CFLAGS) -c -o $@ $<

$(call objects,$(filter-out $(NAME_SOURCES),$(call module,content))): $(BUILD)/obj/%.o: %.c $(BUILD)/flags
	$(call say,compile) $(COMPILE) $(IMPORT_CFLAGS) -MMD -MP -c -o $@ $<

# These two pass a time_t to a library, so they need the size that the system's libraries were built
# with: 32 bits on Debian 12 for armhf. They share no time_t or struct stat with our other files.
$(call objects,src/import/archive.c src/remote/certificate.c): private TIME_BITS :=

$(BUILD)/obj/src/import/%.o: src/import/%.c $(BUILD)/flags
	$(call say,compile) $(COMPILE) $(IMPORT_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/src/import/%.o: src/import/%.cpp $(BUILD)/flags
	$(call say,compile) $(CXX) $(CXX_STANDARD) $(TARGET_CXX_INCLUDES) $(COMMON_FLAGS) \
	    $(or $(CXXFLAGS),$(CFLAGS)) $(IMPORT_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	$(call say,compile) $(COMPILE) $(CORE_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/shaders.c: tools/embed-shaders.sh $(SHADERS)
	$(call say,embed) $^ >$@

$(BUILD)/obj/shaders.o: $(BUILD)/obj/shaders.c $(BUILD)/flags
	$(call say,compile) $(COMPILE) -c -o $@ $<

# Rewritten only when the compiler or its flags change, which rebuilds everything.
$(BUILD)/flags: FORCE
	@$(PKG_CONFIG) --print-errors --exists $(CORE_PACKAGES) \
	    $(if $(filter 1,$(IMPORT)),$(IMPORT_PACKAGES) $(OPTIONAL_PACKAGES)) \
	    $(if $(filter 1,$(REMOTE)),$(REMOTE_PACKAGES)) || \
	    { echo "Libraries are missing. 'make deps' installs them." >&2; exit 1; }
	@mkdir -p $(@D); echo '$(subst ','\'',$(COMPILE) $(LINK) $(SYSTEMD))' >$@.new; \
	    cmp -s $@.new $@ && rm $@.new || mv $@.new $@

-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)
