kmspin-remote(1)

# NAME

kmspin-remote - a web page and an API for changing what kmspin shows

# SYNOPSIS

*kmspin-remote* [*--setup* _FILE_] [*--content* _FOLDER_] [*--state* _FOLDER_] [*--listen* _ADDRESS:PORT_]

# DESCRIPTION

*kmspin-remote* serves HTTPS, with a key that it makes itself, to anyone who
knows the password. It has no access to the display, and talks to *kmspin*(1)
through the control socket.

To turn the service on, write a password in _/etc/kmspin-remote.conf_, and run:

	mkdir -p /srv/kmspin++
chown -R kmspin-remote /srv/kmspin /etc/kmspin++
systemctl restart kmspin-remote

# OPTIONS

*--setup* _FILE_
	The file that sets *password*, *source*, *heartbeat* and
	*heartbeat_status*, under *[remote]*. The default is _/etc/kmspin-remote.conf_.

*--content* _FOLDER_
	What kmspin shows. The default is _/srv/kmspin_.

*--settings* _FILE_
	The main settings. The default is _kmspin.conf_ in the folder that
	*--content* names, or else _/etc/kmspin/kmspin.conf_.

*--state* _FOLDER_
	For its key and its thumbnails. The default is _/var/lib/kmspin/remote_.
	The trash and the earlier versions are here too, if this folder is on the
	same mount as the content. Otherwise they are in _.kmspin-history_ in the
	content folder.

*--deliveries* _FOLDER_
	Leave the content as it is, and keep and change versions in this folder,
	as the SD card images do.

*--listen* _ADDRESS:PORT_
	The default is _:443_, which is every address.

*--redirect* _ADDRESS:PORT_
	Where to send plain HTTP on to the page. The default is _:80_. With
	*--listen*, there is no default.

# EXIT STATUS

0 once stopped, 1 if it cannot serve, 2 for bad usage or with no password.

# SEE ALSO

_/usr/share/doc/kmspin/api.md_ lists the requests and the limits, and
_deliveries.md_ beside it explains versions, the trash and backups.
_many-screens.md_ explains *source* and the heartbeat.
