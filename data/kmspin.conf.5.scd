kmspin.conf(5)

; Made from src/settings/keys.c by 'make docs'.

# NAME

kmspin.conf - settings for kmspin

# DESCRIPTION

*kmspin*(1) reads the INI file _/etc/kmspin/kmspin.conf_.

Every key is optional. A --set section.key=value on the command line wins over the file. Relative paths start at the file's folder.

The file is UTF-8 text, up to 256 kB. Letter case, indents, a byte order mark, Windows line ends, quotes round a value and a decimal comma make no difference. A line that starts with \# or ; is a comment. A comment may also follow a number, a colour, a keyword or a quoted value; in a bare path or caption, \# and ; are part of the text.

A section such as [display HDMI-A-1] overrides [display] for that connector, for the keys that are marked as per connector.

A mistake is reported with its path and line. 'kmspin check' and 'kmspin render' then exit with 2; the service logs it and uses that key's default or, for a mistake in a folder's own file, what the folder above has.

# [object]

texture
	One picture for all faces. Left empty, the built-in picture is shown. Write a picture's path, or none. Default: empty.

front
	The picture on the front (+Z). Write a picture's path, or none. Default: empty.

right
	The picture on the right (+X). Write a picture's path, or none. Default: empty.

back
	The picture on the back (-Z). Write a picture's path, or none. Default: empty.

left
	The picture on the left (-X). Write a picture's path, or none. Default: empty.

top
	The picture on top (+Y), with its upper edge toward the back. Write a picture's path, or none. Default: empty.

bottom
	The picture underneath (-Y), with its upper edge toward the front. Write a picture's path, or none. Default: empty.

fit
	How a picture that is not square meets a face: whole, cropped or distorted. Write contain, cover or stretch. Default: contain.

model
	A glTF, GLB, OBJ, STL or PLY model to show instead of the cube. Write a path. Default: empty.

up
	The model's axis that points up. With auto that is z for STL, and y for the others. Write auto, x, y, z, -x, -y or -z. Default: auto.

max\_triangles
	A model with more is simplified. With auto the number suits the GPU. Write auto, or a whole number from 100 to 2000000. Default: auto.

color
	Multiplies the picture. Write a colour as \#rrggbb. Default: \#ffffff.

yaw
	The starting turn about the object's own upright axis, in degrees. Write a number from -36000 to 36000. Default: 24.

pitch
	The tilt of that axis, in degrees. Above 0 shows the top; below 0 turns the sides up to the light. Write a number from -360 to 360. Default: -22; 6 for a model.

spin
	Degrees a second. Below 0 the near side moves to the left; 0 is still. Write a number from -3600 to 3600. Default: -18.

# [camera]

position
	Where the eye is; it looks at the origin. With auto it stands on +Z, far enough for the whole object to fit at every angle. Write auto, or three numbers x y z at least 1.75 from 0 0 0. Default: auto.

fov
	The vertical field of view, in degrees. Write a number from 1 to 170. Default: 45.

# [light]

position
	A point light, fixed in the world, with no fall-off. Write three numbers x y z, each up to a million. Default: 5 5 10.

color
	The light's colour. Write a colour as \#rrggbb. Default: \#ffffff.

# [material]

shading
	The lighting model. Phong's highlight is tinted by the surface; Blinn's is not. Write phong or blinn. Default: blinn.

ambient
	The light that reaches every face. Write a number from 0 to 10. Default: 0.05; 0.1 with Phong.

specular
	The strength of the highlight. Write a number from 0 to 10. Default: 0.3; 0.9 with Phong.

shininess
	Higher makes the highlight smaller. Write a number from 0.1 to 2048. Default: 32; 8 with Phong.

# [scene]

background
	The colour behind the object. Write a colour as \#rrggbb. Default: \#252c3e.

caption
	Text under the object, in any script. A folder's caption.txt wins over it. Write text of up to 2047 bytes. Default: empty.

# [content]

path
	A picture, a model or a folder to show. Left empty, it is the board's content folder: /boot/firmware/kmspin, or else /srv/kmspin. Write a path. Default: empty.

seconds
	How long each item of a playlist stays. Write a number from 1 to 86400. Default: 30.

# [display]

device
	The card. Card numbers change between boots, so use a name in /dev/dri/by-path. Write auto, or a card's path. Default: auto.

connector
	The displays to use. The card's others are switched off. Write all, or a name such as HDMI-A-1. Default: all.

api
	With auto, atomic modesetting is used where the driver has it. Write auto or legacy. Default: auto.

mode
	With auto: the kernel command line's mode, or else a smooth one that suits the display. Write auto, or a mode such as 1920x1080 or 1920x1080@50; per connector. Default: auto.

rotate
	Turns the picture clockwise. With auto it follows the panel's own orientation. Write 0, 90, 180, 270 or auto; per connector. Default: auto.

margin
	The percentage kept clear at each edge, for TVs that overscan. Write a number from 0 to 40; per connector. Default: 0.

antialias
	Smooths the object's edges. Write off, on or auto; per connector. Default: auto.

max\_fps
	Draws on every second, third or later refresh to stay at or under this rate, which keeps a fanless board cool. 0 is no limit. Write a number from 0 to 1000; per connector. Default: 0.

quality
	With auto, missed flips cost anti-aliasing, then resolution, then half the frame rate. Setting antialias, mode or max\_fps protects that one; full protects all. Write auto or full. Default: auto.

cec
	Sends TVs to standby outside the opening hours, and wakes them, over HDMI-CEC. Write off or on. Default: on.

# [schedule]

daily
	When the screen is on. A range may run past midnight. Left empty, it is always on. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

mon
	Monday's hours, in place of the daily ones. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

tue
	Tuesday's hours, in place of the daily ones. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

wed
	Wednesday's hours, in place of the daily ones. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

thu
	Thursday's hours, in place of the daily ones. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

fri
	Friday's hours, in place of the daily ones. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

sat
	Saturday's hours, in place of the daily ones. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

sun
	Sunday's hours, in place of the daily ones. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

timezone
	The zone of those hours. Left empty, it is the system's. Write a zone such as Europe/Berlin. Default: empty.

# [input]

touch
	Lets visitors turn and zoom the object by touch or mouse. Write off or on. Default: on.

# SEE ALSO

*kmspin*(1)
