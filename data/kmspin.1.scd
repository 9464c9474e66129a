kmspin(1)

# NAME

kmspin - a lit, spinning cube on a bare display

# SYNOPSIS

*kmspin* [_command_] [_options_]

# DESCRIPTION

kmspin draws a lit, textured, spinning cube, or a 3D model, fullscreen through
KMS, GBM and OpenGL ES 2. It needs no window system, waits for a display, and
keeps its picture up through hotplug and driver faults.

_CONTENT_ is a picture, a clip, a shader, a PDF, a model, or a folder or zip of them.

# COMMANDS

*run* [_CONTENT_] [*--frames* _N_] [*--no-wait*]
	Show it fullscreen. This is the default. With *--frames*, exit after _N_
	frames. With either option, exit with 1 if there is no display. At a
	console, Esc quits and Space pauses.

*render* _OUT.png_ [_CONTENT_] [*--size* _WxH_] [*--time* _SECONDS_] [*--date* _DATE_]
	Draw one frame, with no display. The defaults are 1280x720 and time 0.
	Schedules use _DATE_, such as 2027-03-01T10:00, or else the current time.
	Outside the opening hours, the frame for a _DATE_ is black.
	An existing file is replaced only if its name ends in .png, .gif or .webp.

*render* _OUT.png_ _FOLDER_ *--goto* _NAME_
	Draw the frame in which that picture, clip or model of the folder is in
	front, whatever the schedules say. As in the service, a setting with a
	mistake is reported and passed over. With an empty _NAME_, draw the first frame, even
	of a folder that has nothing to show.

*render* _OUT.gif_|_OUT.webp_ [_CONTENT_] [*--seconds* _SECONDS_] ...
	The same, as an animation of one loop of the show. The default size is
	640x360.

*check* [_CONTENT_] [*--date* _DATE_] [*--self-contained*]
	Load the settings and all content, report every problem, and list what
	plays when. With *--self-contained*, the settings may name only files below
	their own folder, as they must to be copied to an SD card.

*displays* [*--json*]
	List graphics devices, connectors and modes, and which would be chosen and why.

*selftest* [*--format* text|json|tap|junit]
	Check this board's graphics stack step by step. Stop the service first.
	*--json* is short for *--format json*.

*burn-in* [*--seconds* _SECONDS_] [*--format* text|json|tap|junit]
	Load the GPU for 600 seconds, or as long as given. Fail on wrong pixels, missed
	flips, resets, heat, throttling or growing memory. Stop the service first.

*bench* [*--json*]
	Measure start time and frame rate for a fixed set of scenes. Stop the
	service first.

*poster* [_CONTENT_]
	Show the first frame that the service has stored, and leave it on screen for the
	service to take over. It is for an initramfs, and needs Linux 6.8, the
	service's user and *CACHE_DIRECTORY*, and *drm_kms_helper.fbdev_emulation=0*.
	It exits with 1 if the settings or the files have changed, or if it may be
	outside the opening hours.

*status* [*--json*]
	Ask the running service how it is doing. For *--json*, see *STATUS FIELDS*.

*report*
	Print versions, status, problems, displays, EDIDs and the end of the
	journal, for a bug report. Run it as root. It contains no settings, and leaves
	out lines that may quote a password or a link; it does name content files.

*screenshot* _OUT.png_ [*--connector* _NAME_]
	Save what the running service shows. An existing file is replaced only if
	its name ends in .png.

*reload*
	Have the service read its settings and content again, and report their
	problems. SIGHUP does the same.

*next* [*--picture*]
	Skip to the playlist's next item. With *--picture*, or if there is no other
	item, go on by one picture or model.

*previous*
	Go back by one picture or model.

*goto* _NAME_
	Go to a picture, a PDF, a model or a folder that is playing now. _NAME_ is
	its path in the content, or the end of that path, with or without the
	extension. The case of the letters A to Z does not matter. A PDF's page is
	named as in "menu.pdf/page 2".

*display* on|off|auto
	Override the opening hours, until the service restarts.

*status*, *screenshot*, *reload*, *next*, *previous*, *goto* and *display* need root, or membership of
the group *kmspin*.

# OPTIONS

*-c*, *--config* _FILE_
	Read these settings in place of _/etc/kmspin/kmspin.conf_. Without this
	option, the _kmspin.conf_ at the top of a folder that is named as CONTENT
	is read as main settings too, as it is on an SD card.

*--set* _section.key=value_
	Set one key. It wins over the file, and may be repeated.

*--verbose*, *--help*, *--version*
	Say more; print a summary; print the version.

# STATUS FIELDS

The output of *status --json* includes sentences for people, such as _reason_,
_schedule_ and _problems_, whose wording may change. Programs should read these
fields instead.

*state*
	_starting_, _waiting_ (for a graphics device or a display), _showing_,
	_away_ (another virtual terminal is in front) or _off_.

*moving*
	Whether the picture should be moving now. While this is true, the _frames_
	of each entry in _displays_ should keep rising.

*power.on*, *power.cause*
	Whether the screen should be on, and what decided that: _command_ (*kmspin
	display*), _hours_ (the opening hours), _no_hours_ (none are set) or
	_untrusted_clock_ (hours are set, but the time is not known, so the screen
	stays on).

*content.state*
	_loading_, _playing_, _empty_, _nothing_due_, or _broken_ if something
	should play and nothing can.

*loading*
	Whether content is still being loaded.

*problem_details*
	The _code_, _path_, _line_ and _message_ of each sentence in _problems_. The
	path is empty if no file is at fault, and the line is 0 if no single line
	is. The codes are listed in _api.md_ in the manual.

# THE SERVICE

*kmspin.service* takes tty1 and its keyboard from the login prompt. The package
enables it unless the machine has a desktop. To replace a desktop with it:

	systemctl set-default multi-user.target++
systemctl enable kmspin

# EXIT STATUS

0 if done, 1 if the work failed, 2 for bad usage or settings.

# ENVIRONMENT

*KMSPIN_SOCKET*
	The control socket, in place of _/run/kmspin/control_.

*CACHE_DIRECTORY*, *XDG_CACHE_HOME*
	Where imported pictures and models are kept. The cache may be deleted at
	any time.

*KMSPIN_SYSFS*
	Where to read temperatures and throttling, in place of _/sys_.

# SEE ALSO

*kmspin.conf*(5), and the manual in _/usr/share/doc/kmspin_.
