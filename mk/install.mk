# Installing, and Debian packages.

BINDIR := $(PREFIX)/bin
UNITDIR ?= $(PREFIX)/lib/systemd/system
SETTINGS := $(SYSCONFDIR)/kmspin/kmspin.conf
REMOTE_SETUP := $(SYSCONFDIR)/kmspin-remote.conf
INITDIR ?= $(SYSCONFDIR)/init.d
if_manuals = $(if $(filter 1,$(MAN)),$(1))
MANUALS := $(call if_manuals,$(BUILD)/kmspin.1 $(BUILD)/kmspin.conf.5 $(BUILD)/kmspin-remote.1)
EXAMPLES := $(wildcard shaders_gles/examples/*)

# source:destination. kmspin looks for its helpers at ../libexec/kmspin from itself.
INSTALLED_PROGRAMS := $(BUILD)/kmspin:$(BINDIR)/kmspin \
    $(if $(filter 1,$(SYSTEMD)),,$(BUILD)/kmspin.init:$(INITDIR)/kmspin)
HELPER := $(BUILD)/kmspin-import:$(PREFIX)/libexec/kmspin/kmspin-import
INSTALLED_MODULES := $(foreach file,$(MODULES),$(file):$(PREFIX)/libexec/kmspin/$(notdir $(file)))
VIDEO_HELPER := $(BUILD)/kmspin-video:$(PREFIX)/libexec/kmspin/kmspin-video
INSTALLED_DATA := $(call if_manuals,$(BUILD)/kmspin.1:$(PREFIX)/share/man/man1/kmspin.1 \
        $(BUILD)/kmspin.conf.5:$(PREFIX)/share/man/man5/kmspin.conf.5) \
    $(foreach file,$(EXAMPLES),$(file):$(PREFIX)/share/kmspin/shaders/$(notdir $(file))) \
    data/kmspin.conf:$(PREFIX)/share/kmspin/kmspin.conf \
    data/kmspin.bash:$(PREFIX)/share/bash-completion/completions/kmspin \
    $(if $(filter 1,$(SYSTEMD)),$(BUILD)/kmspin.service:$(UNITDIR)/kmspin.service \
        systemd/kmspin.sysusers:$(PREFIX)/lib/sysusers.d/kmspin.conf)
REMOTE_PROGRAMS := $(BUILD)/kmspin-remote:$(BINDIR)/kmspin-remote \
    $(foreach job,setup deliver update,$(BUILD)/kmspin-$(job):$(PREFIX)/libexec/kmspin/kmspin-$(job))
REMOTE_DATA := $(call if_manuals,$(BUILD)/kmspin-remote.1:$(PREFIX)/share/man/man1/kmspin-remote.1) \
    data/kmspin-remote.conf:$(PREFIX)/share/kmspin/kmspin-remote.conf \
    $(if $(filter 1,$(SYSTEMD)),$(BUILD)/kmspin-remote.service:$(UNITDIR)/kmspin-remote.service \
        $(foreach job,report restart,$(BUILD)/kmspin-remote-$(job)@.service:$(UNITDIR)/kmspin-remote-$(job)@.service \
            systemd/kmspin-remote-$(job).socket:$(UNITDIR)/kmspin-remote-$(job).socket) \
        systemd/kmspin-remote.sysusers:$(PREFIX)/lib/sysusers.d/kmspin-remote.conf)
source_of = $(word 1,$(subst :, ,$(1)))
place_of = "$(DESTDIR)$(word 2,$(subst :, ,$(1)))"

define newline


endef

$(MANUALS): $(BUILD)/%: data/%.scd
	$(call say,scdoc) scdoc <$< >$@

$(BUILD)/%.service: systemd/%.service FORCE
	@mkdir -p $(@D); sed 's|=/usr/bin/kmspin|=$(BINDIR)/kmspin|; s|/etc/kmspin|$(SYSCONFDIR)/kmspin|' $< >$@

$(BUILD)/kmspin.init: data/kmspin.init FORCE
	@mkdir -p $(@D); sed 's|=/usr/bin/kmspin|=$(BINDIR)/kmspin|' $< >$@

# Takes the programs, the data, the settings file's mode and place, and what to do next.
define install_files
$(foreach f,$(1),install -Dm755 $(call source_of,$f) $(call place_of,$f)$(newline))
$(foreach f,$(2),install -Dm644 $(call source_of,$f) $(call place_of,$f)$(newline))
@if [ -e "$(DESTDIR)$(4)" ]; then echo "Keeping $(DESTDIR)$(4)."; \
else install -Dm$(3) data/$(notdir $(4)) "$(DESTDIR)$(4)"; fi
@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" = 0 ] && [ $(SYSTEMD) = 1 ] && \
    [ -d /run/systemd/system ]; then \
    systemd-sysusers "$(PREFIX)/lib/sysusers.d/$(notdir $(4))" && systemctl daemon-reload && \
    echo "$(5)"; fi
endef

.PHONY: install install-core install-import install-video install-remote uninstall deb
install: install-core $(if $(filter 1,$(IMPORT)),install-import) $(if $(filter 1,$(VIDEO)),install-video) \
    $(if $(filter 1,$(REMOTE)),install-remote)

install-core: all $(MANUALS) $(BUILD)/kmspin.service $(BUILD)/kmspin.init
	$(call install_files,$(INSTALLED_PROGRAMS),$(INSTALLED_DATA),644,$(SETTINGS),To boot into the cube: systemctl enable kmspin)

install-import: all
	install -Dm755 $(call source_of,$(HELPER)) $(call place_of,$(HELPER))
	$(foreach f,$(INSTALLED_MODULES),install -Dm644 $(call source_of,$f) $(call place_of,$f)$(newline))

install-video: all
	install -Dm755 $(call source_of,$(VIDEO_HELPER)) $(call place_of,$(VIDEO_HELPER))

install-remote: all $(MANUALS) $(patsubst %,$(BUILD)/kmspin-remote%.service,-report@ -restart@) \
    $(BUILD)/kmspin-remote.service
	$(call install_files,$(REMOTE_PROGRAMS),$(REMOTE_DATA),600,$(REMOTE_SETUP),To change it from a phone: man kmspin-remote)

# Settings that the owner has edited stay.
uninstall:
	rm -f $(foreach f,$(INSTALLED_PROGRAMS) $(INSTALLED_DATA) $(HELPER) $(INSTALLED_MODULES) $(VIDEO_HELPER) \
	    $(REMOTE_PROGRAMS) $(REMOTE_DATA),$(call place_of,$f))
	$(foreach f,$(SETTINGS) $(REMOTE_SETUP),! cmp -s data/$(notdir $f) "$(DESTDIR)$f" || rm "$(DESTDIR)$f"$(newline))
	@rmdir "$(DESTDIR)$(PREFIX)/libexec/kmspin" "$(DESTDIR)$(PREFIX)/share/kmspin/shaders" \
	    "$(DESTDIR)$(PREFIX)/share/kmspin" "$(DESTDIR)$(SYSCONFDIR)/kmspin" 2>/dev/null || true

debs_in = $(foreach name,kmspin-core kmspin kmspin-video kmspin-remote, \
    $(1)/$(name)_$(VERSION)_$(or $(DEBIAN_ARCH),$(shell dpkg --print-architecture)).deb)

deb: $(if $(ROOT),toolchain)
	@echo '$(VERSION)' | grep -Eqx '[0-9][0-9A-Za-z.+]*' || \
	    { echo 'VERSION=$(VERSION): write a version such as 1.2.3' >&2; exit 1; }
	@tools/install-deps.sh $(if $(BOARD),,build) package +libjs-sortable
	@KMSPIN_MAKE='$(if $(BOARD),BOARD=$(BOARD) SUITE=$(SUITE) SYSROOT=$(ROOT))' KMSPIN_LIBS='$(ROOT_LIBS)' \
	    KMSPIN_ROOT='$(ROOT)' KMSPIN_VERSION='$(VERSION)' \
	    tools/build-deb.sh $(BUILD) $(if $(BOARD),--host-arch=$(DEBIAN_ARCH))
	@echo Built $(call debs_in,$(BUILD))
