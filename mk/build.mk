# Compiling and linking. CC, CFLAGS, CPPFLAGS, LDFLAGS and PKG_CONFIG are the user's; what the
# project needs is kept apart from them.

PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g

# Only libinput needs udev.
HAS_INPUT := $(filter 11,$(INPUT)$(UDEV))
CORE_PACKAGES := egl glesv2 gbm libdrm json-c libpng cglm libxxhash $(if $(HAS_INPUT),libudev libinput) \
    $(if $(filter 1,$(SYSTEMD)),libsystemd)
IMPORT_PACKAGES := gdk-pixbuf-2.0 lcms2 libjpeg libpng libexif libwebpdemux libwebpmux libwebp \
    librsvg-2.0 pangocairo fontconfig libqrencode json-c cglm draco libxxhash libtiff-4 libxml-2.0 libzip
# The helper loads these only when a file needs them, so only their headers count.
OPTIONAL_PACKAGES := poppler-glib libjxl libheif
VIDEO_PACKAGES := libavformat libavcodec libavutil libswscale libswresample libwebpdemux alsa libseccomp \
    glib-2.0 libzip cglm libxxhash
REMOTE_PACKAGES := glib-2.0 libmicrohttpd gnutls libcurl libarchive libseccomp libwebp libpng json-c cglm libxxhash

# Asks pkg-config only when a recipe needs the answer, and then only once.
lazy = $(eval $(1) = $$(eval $(1) := $$$$(shell $(2)))$$($(1)))
as_system = | sed 's/\(^\| \)-I/ -isystem /g'
$(call lazy,CORE_CFLAGS,$$$$(PKG_CONFIG) --cflags $(CORE_PACKAGES) $(as_system))
$(call lazy,CORE_LIBS,$$$$(PKG_CONFIG) --libs $(CORE_PACKAGES))
$(call lazy,IMPORT_CFLAGS,$$$$(PKG_CONFIG) --cflags $(IMPORT_PACKAGES) $(OPTIONAL_PACKAGES) $(as_system))
$(call lazy,IMPORT_LIBS,$$$$(PKG_CONFIG) --libs $(IMPORT_PACKAGES) && \
    echo -lgif -lmeshoptimizer -lstdc++ -lm -ldl)
$(call lazy,VIDEO_CFLAGS,$$$$(PKG_CONFIG) --cflags $(VIDEO_PACKAGES) $(as_system))
$(call lazy,VIDEO_LIBS,$$$$(PKG_CONFIG) --libs $(VIDEO_PACKAGES))
$(call lazy,REMOTE_CFLAGS,$$$$(PKG_CONFIG) --cflags $(REMOTE_PACKAGES) $(as_system))
$(call lazy,REMOTE_LIBS,$$$$(PKG_CONFIG) --libs $(REMOTE_PACKAGES))

# C23 and C++23, by the names that Debian 12's cross compilers and clang-tidy also know.
C_STANDARD := -std=c2x
CXX_STANDARD := -std=c++2b
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla $(if $(WERROR),-Werror)
TIME_BITS := -D_TIME_BITS=64
INCLUDES := $(addprefix -Isrc/,common kmspin import manage)
OUR_CPPFLAGS = $(INCLUDES) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 $(TIME_BITS) \
    -DKMSPIN_VERSION='"$(VERSION)"' -DKMSPIN_SYSCONFDIR='"$(SYSCONFDIR)"'
COMMON_FLAGS = $(OUR_CPPFLAGS) $(WARNINGS) $(TARGET_FLAGS) $(TARGET_INCLUDES) $(CPPFLAGS)
COMPILE = $(CC) $(C_STANDARD) $(COMMON_FLAGS) $(CFLAGS)
LINK = $(CC) $(TARGET_FLAGS) $(CFLAGS) -Wl,--as-needed $(TARGET_LDFLAGS) $(LDFLAGS)

objects = $(patsubst %,$(BUILD)/obj/%.o,$(basename $(1)))
# The source files in and below these folders of src.
sources = $(sort $(shell find $(addprefix src/,$(1)) -name '*.c' -o -name '*.cpp'))

# kmspin itself does not link GLib, so it takes only these files of src/common/content.
NAME_SOURCES := src/common/content/names.c src/common/content/settings_names.c
GLIB_CONTENT_SOURCES := $(filter-out $(NAME_SOURCES),$(call sources,common/content))
SERVICE_SOURCE := src/kmspin/service/$(if $(filter 1,$(SYSTEMD)),systemd,unmanaged).c
UNUSED_INPUT_SOURCE := src/kmspin/input/$(if $(HAS_INPUT),no_devices,devices).c
SHADERS := $(wildcard shaders_gles/*.*)

CORE_OBJECTS := $(BUILD)/obj/shaders.o $(call objects,$(SERVICE_SOURCE) \
    $(filter-out $(GLIB_CONTENT_SOURCES) $(UNUSED_INPUT_SOURCE) src/kmspin/service/%,$(call sources,common kmspin)))

# The helper's modules; see src/import/files/module.h. Of the code for models, the helper itself keeps
# what a listing needs to find their textures.
objects_in_import = $(call objects,$(addprefix src/import/,$(1)))
overlays_OBJECTS := $(call objects,$(call sources,import/text)) \
    $(call objects_in_import,picture/brand picture/font picture/plate)
svg_OBJECTS := $(call objects,$(call sources,import/picture/svg)) \
    $(call objects_in_import,picture/formats/svg picture/formats/drawing picture/font files/xml)
pdf_OBJECTS := $(call objects_in_import,$(addprefix picture/formats/,pdf pdf_trim drawing) picture/font)
tiff_OBJECTS := $(call objects_in_import,picture/formats/tiff)
model_OBJECTS := $(call objects_in_import,files/xml) $(filter-out \
    $(call objects_in_import,$(addprefix model/,references files mesh/lines mesh/mtl mesh/ply_header)), \
    $(call objects,$(call sources,import/model)))
MODULE_NAMES := overlays svg pdf tiff model
MODULES := $(MODULE_NAMES:%=$(BUILD)/kmspin-import-%.so)
MODULE_OBJECTS := $(sort $(foreach name,$(MODULE_NAMES),$($(name)_OBJECTS)))
IMPORT_OBJECTS := $(filter-out $(MODULE_OBJECTS),$(call objects,$(filter-out src/import/video/%, \
    $(call sources,import common/base common/content common/flat common/settings))))
VIDEO_OBJECTS := $(call objects,$(call sources,import/video common/base common/flat) \
    $(filter-out %/xml.c %/module.c %/optional.c,$(call sources,import/files)) $(addprefix src/import/picture/,band.c cicp.c lettering.c size.c))
SETUP_OBJECTS := $(call objects,$(call sources,common manage/setup))
UPDATE_OBJECTS := $(call objects,$(call sources,common manage/update) src/manage/store/durable.c)
DELIVER_OBJECTS := $(call objects,$(call sources,common manage/store manage/taking manage/deliver))
REMOTE_OBJECTS := $(BUILD)/obj/page.o $(call objects,$(call sources,common manage/store manage/taking manage/remote))
MANAGE_PROGRAMS := $(addprefix $(BUILD)/kmspin-,remote deliver setup update)
PROGRAMS := $(BUILD)/kmspin $(if $(filter 1,$(IMPORT)),$(BUILD)/kmspin-import $(MODULES)) \
    $(if $(filter 1,$(VIDEO)),$(BUILD)/kmspin-video) \
    $(if $(filter 1,$(REMOTE)),$(MANAGE_PROGRAMS))

# ccache is used if it is installed. "make CCACHE=" does without it.
CCACHE := $(shell command -v ccache)
export CCACHE_DIR ?= $(DEV_CACHE)/ccache

# "make V=1" shows whole command lines.
say = $(if $(V),,@echo '  $(1) $@' &&) mkdir -p $(@D) &&

.PHONY: all FORCE
all: $(PROGRAMS)
	$(if $(BOARD),@echo "$(BUILD)/kmspin runs on $(BOARD_RUNS_ON).")

$(BUILD)/kmspin: $(CORE_OBJECTS)
	$(call say,link) $(LINK) -o $@ $^ $(CORE_LIBS) -lm -ldl -pthread $(CHECK_PROGRAM)

$(BUILD)/kmspin-import: $(IMPORT_OBJECTS)
	$(call say,link) $(LINK) -rdynamic -o $@ $^ $(IMPORT_LIBS) $(CHECK_PROGRAM)

# With "-z now", a function that the helper lacks fails every use of the module, and not only one call.
$(foreach name,$(MODULE_NAMES),$(eval $(BUILD)/kmspin-import-$(name).so: $($(name)_OBJECTS)))
$(MODULES):
	$(call say,link) $(LINK) -shared -Wl,-z,now,-Bsymbolic -o $@ $^ $(IMPORT_LIBS) $(CHECK_PROGRAM)

$(BUILD)/kmspin-video: $(VIDEO_OBJECTS)
	$(call say,link) $(LINK) -o $@ $^ $(VIDEO_LIBS) -lm -ldl $(CHECK_PROGRAM)

$(BUILD)/kmspin-remote: $(REMOTE_OBJECTS)
$(BUILD)/kmspin-deliver: $(DELIVER_OBJECTS)
$(BUILD)/kmspin-setup: $(SETUP_OBJECTS)
$(BUILD)/kmspin-update: $(UPDATE_OBJECTS)
$(MANAGE_PROGRAMS):
	$(call say,link) $(LINK) -o $@ $^ $(REMOTE_LIBS) -lm -ldl -pthread $(CHECK_PROGRAM)

# Each file sees the headers of the libraries that its program links.
LIBRARY_CFLAGS = $(CORE_CFLAGS)
$(call objects,$(call sources,import) $(GLIB_CONTENT_SOURCES)): private LIBRARY_CFLAGS = $(IMPORT_CFLAGS)
$(MODULE_OBJECTS): private LIBRARY_CFLAGS = $(IMPORT_CFLAGS) -fPIC -fno-semantic-interposition
$(call objects,$(call sources,import/video)): private LIBRARY_CFLAGS = $(VIDEO_CFLAGS)
$(call objects,$(call sources,manage)): private LIBRARY_CFLAGS = $(REMOTE_CFLAGS)

# These two pass a time_t to a library, so they need the size that the system's libraries were built
# with: 32 bits on Debian 12 for armhf. They share no time_t or struct stat with our other files.
$(call objects,src/import/files/archive.c src/manage/remote/certificate.c): private TIME_BITS :=

$(BUILD)/obj/%.o: %.c $(BUILD)/flags
	$(call say,compile) $(CCACHE) $(COMPILE) $(LIBRARY_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/%.o: %.cpp $(BUILD)/flags
	$(call say,compile) $(CCACHE) $(CXX) $(CXX_STANDARD) $(TARGET_CXX_INCLUDES) $(COMMON_FLAGS) \
	    $(or $(CXXFLAGS),$(CFLAGS)) $(LIBRARY_CFLAGS) -MMD -MP -c -o $@ $<

# SortableJS drags things on the page. This is where Debian's libjs-sortable puts it.
SORTABLE ?= /usr/share/javascript/sortable/Sortable.min.js
PAGE_FILES := $(addprefix page/,index.html style.css icon.svg main.js) \
    $(sort $(wildcard $(patsubst %,page/%/*.js,board ui views sheets)))

$(BUILD)/obj/page.c: tools/embed-page.sh $(PAGE_FILES) $(SORTABLE)
	$(call say,embed) $^ >$@

$(BUILD)/obj/page.o: $(BUILD)/obj/page.c $(BUILD)/flags
	$(call say,compile) $(COMPILE) $(REMOTE_CFLAGS) -c -o $@ $<

$(BUILD)/obj/shaders.c: tools/embed-shaders.sh $(SHADERS)
	$(call say,embed) $^ >$@

$(BUILD)/obj/shaders.o: $(BUILD)/obj/shaders.c $(BUILD)/flags
	$(call say,compile) $(COMPILE) -c -o $@ $<

# Rewritten only when the compiler or its flags change, which rebuilds everything.
$(BUILD)/flags: FORCE
	@$(PKG_CONFIG) --print-errors --exists $(CORE_PACKAGES) \
	    $(if $(filter 1,$(IMPORT)),$(IMPORT_PACKAGES) $(OPTIONAL_PACKAGES)) \
	    $(if $(filter 1,$(VIDEO)),$(VIDEO_PACKAGES)) $(if $(filter 1,$(REMOTE)),$(REMOTE_PACKAGES)) || \
	    { echo "Libraries are missing. 'make deps' installs them." >&2; exit 1; }
	@mkdir -p $(@D); echo '$(subst ','\'',$(COMPILE) $(LINK) $(SYSTEMD) $(HAS_INPUT))' >$@.$$$$; \
	    cmp -s $@.$$$$ $@ && rm $@.$$$$ || mv $@.$$$$ $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
