kmspin.conf(5)

; Made from src/common/settings/keys.c by 'make docs'.

# NAME

kmspin.conf - settings for kmspin

# DESCRIPTION

*kmspin*(1) reads the INI file _/etc/kmspin/kmspin.conf_.

Every key is optional. A --set section.key=value on the command line wins over the file. Relative paths start at the file's folder.

The file is UTF-8 text, up to 256 kB. Letter case, indents, a byte order mark, Windows line ends, quotes round a value and a decimal comma make no difference. A line that starts with \# or ; is a comment. A comment may also follow a number, a colour, a keyword or a quoted value; in a bare path or caption, \# and ; are part of the text.

A section such as [display HDMI-A-1] overrides [display] for that connector, for the keys that are marked as per connector.

Under [schedule], a key may also be several days, as in mon-fri or sat, sun; a date, as in 2027-12-25; or two dates with 'to' between them, with up to 100 such keys for dates. The value is written as for daily, and the key that covers the fewest days wins.

A mistake is reported with its path and line. 'kmspin check' and 'kmspin render' then exit with 2. The service logs the mistake and uses that key's default. After a mistake in a folder's own file, it uses the value from the folder above.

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
	How a picture is fitted to a face of another shape: shown whole, cropped or distorted. Write contain, cover or stretch. Default: contain.

shape
	With auto, each picture rests in its own shape, and a spinning box has the shape that most of its pictures share. With box, all pictures get the commonest shape. The classic scenes have a cube unless this is box. Write auto, cube or box. Default: auto.

model
	A glTF, GLB, OBJ, STL, PLY or 3MF model to show instead of the cube. Write a path. Default: empty.

up
	The model's axis that points up. With auto that is z for STL and 3MF, and y for the others. Write auto, x, y, z, -x, -y or -z. Default: auto.

max\_triangles
	A model with more triangles is simplified. With auto the number suits the GPU. Write auto, or a whole number from 100 to 2000000. Default: auto.

animation
	The model's animation to play, in a loop. With auto it is the first. 'kmspin check' lists a model's animations. Write auto, off, or a name. Default: auto.

color
	A tint, by which the picture's colours are multiplied. Write a colour code such as \#ffffff (white). Default: \#ffffff.

yaw
	The starting rotation about the object's own upright axis, in degrees. An object rests if it stops on each picture; see pause. Write auto, or a number from -36000 to 36000. Default: auto: 24; 0 if it rests.

pitch
	The tilt of that axis, in degrees. Above 0 shows the top. With auto, an object that rests tilts for each turn, and a model in a classic scene has 6. Write auto, or a number from -360 to 360. Default: auto: 17; 0 if it rests; 15 for a model; -22 in the classic scenes.

spin
	The speed of rotation, in degrees a second. Below 0 the near side moves to the left; 0 is still. Write auto, or a number from -3600 to 3600. Default: auto: -18; -60 if it rests; -45 with full-screen pictures.

pause
	Seconds to rest after each quarter turn; 0 spins evenly. With auto the object rests if it has several pictures, and for longer on a page, a slide or a long caption. In a classic scene it rests only if one of those pictures is a video. Write auto, or a number from 0 to 86400. Default: auto: 0; 4.5 if it rests.

size
	Multiplies the size at which the automatic camera shows the object. Write a number from 0.05 to 10. Default: 1.

# [camera]

position
	Where the eye is; it looks at the origin. With auto it stands on +Z, far enough for the whole object to fit at every angle. Write auto, or three numbers x y z at least 1.75 from 0 0 0. Default: auto.

fov
	The vertical field of view, in degrees. Outside the classic scenes, the automatic camera has a longer lens unless this is set. Write auto, or a number from 1 to 170. Default: auto: 45.

# [light]

position
	A point light, fixed in the world, with no fall-off. Write auto, or three numbers x y z, each up to a million. Default: auto: 4 -2 9; 4 0 9 if it rests; 5 5 10 in the classic scenes.

color
	The light's colour. Write a colour code such as \#ffffff (white). Default: \#ffffff.

environment
	The surroundings that light a model with pbr shading, as an equirectangular Radiance picture. Write studio, or the path of an .hdr file. Default: studio.

exposure
	Multiplies the environment's light, and the light that a model emits. Write a number from 0.01 to 100. Default: 1.

# [material]

shading
	With auto, the showroom: the cube in Blinn-Phong, and models in pbr unless a key of the point light or the highlight is set. Naming phong or blinn selects its classic scene. Phong's highlight is tinted by the surface; Blinn's is not. Write phong, blinn, pbr or auto. Default: auto.

shader
	A fragment shader of your own, in GLSL ES 1.00, that lights the cube. Write none, or the path of a fragment shader. Default: none.

detail
	How accurately pbr shading is computed. With auto it is lean on the smallest GPUs, and on any other that cannot keep up its frame rate. Write auto, full or lean. Default: auto.

ambient
	The light that reaches every face. Write auto, or a number from 0 to 10. Default: auto: 0.46; 0.05 in the classic scenes; 0.1 with Phong.

diffuse
	The extra light on a face that points straight at the light. Write auto, or a number from 0 to 10. Default: auto: 0.54; 1 in the classic scenes.

specular
	The strength of the highlight. Write auto, or a number from 0 to 10. Default: auto: 0.24; 0.3 in the classic scenes; 0.9 with Phong.

shininess
	Higher makes the highlight smaller. Write auto, or a number from 0.1 to 2048. Default: auto: 32; 48 if it rests; 8 with Phong.

# [scene]

layout
	With full, a picture is shown as large as the screen allows. With showroom it is on a box. With auto, PDF pages, clips, shaders and pictures in the screen's shape are full. The classic scenes ignore this. Write auto, full or showroom. Default: auto.

transition
	How a picture that rests gives way to the next picture, and an item to the next item. With turn, the lit box turns; a model or a spinning cube slides instead. Write turn, fade or cut. Default: turn.

background
	The colour behind the object. Write a colour code such as \#ffffff (white). Default: \#252c3e.

shadow
	A soft shadow under the object. Write auto, off or on. Default: auto: on; off in the classic scenes.

backdrop
	A picture behind everything, cropped to fill the screen. Left empty, it is the folder's file named backdrop. Write a picture's path, or none. Default: empty.

logo
	A picture in the top left corner. Left empty, it is the folder's file named corner-logo. Write a picture's path, or none. Default: empty.

qr
	A link or other text, shown as a QR code in a bottom corner. A comment on the same line would become part of the code. Write text of up to 1023 bytes. Default: empty.

caption
	Text with the object, in any script. A folder's caption.txt, and a picture's own NAME.txt, win over it. Write text of up to 2047 characters. Default: empty.

font
	The captions' font. Left empty, it is a font file in the folder, or else the system's. Write a font's file or family. Default: empty.

text\_color
	The captions' colour. With auto it is light or dark, to suit what is behind it. Write auto, or a colour code such as \#ffffff (white). Default: auto.

text\_size
	Multiplies the captions' automatic size, as far as the captions then fit. Write a number from 0.25 to 4. Default: 1.

logo\_size
	Multiplies the corner logo's automatic size. Write a number from 0.25 to 3. Default: 1.

pattern
	A test pattern, which is shown in place of everything else. They test colour order and range, banding, scaling, overscan and tearing. Write none, bars, ramp, pixels, geometry or motion. Default: none.

# [content]

path
	A picture, a clip, a shader, a model or a folder to show. Left empty, it is the board's content folder: /boot/firmware/kmspin, or else /srv/kmspin. Write a path. Default: empty.

seconds
	How long each item stays on screen. An item is a folder's pictures and clips, or a model. A clip always plays to its end. Write a number from 1 to 86400. Default: 30.

# [video]

sound
	Plays the sound of videos, through HDMI. Write off or on. Default: off.

convert
	With auto, a clip that is costly for this board to decode is converted once, into the cache. The clip's own file is never changed. Write auto or never. Default: auto.

# [display]

device
	The graphics device. The numbers in /dev/dri change between boots, so use a name in /dev/dri/by-path. Write auto, or a graphics device's path. Default: auto.

connector
	The displays to use. The graphics device's other displays are switched off. Write all, or a name such as HDMI-A-1. Default: all.

api
	With auto, atomic modesetting is used where the driver has it. Write auto or legacy. Default: auto.

mode
	The resolution and refresh rate. With auto it is the mode on the kernel command line, or else a mode that suits the display and moves smoothly. Write auto, or a mode such as 1920x1080 or 1920x1080@50; per connector. Default: auto.

rotate
	Turns the picture clockwise. With auto it follows the panel's own orientation. Write 0, 90, 180, 270 or auto; per connector. Default: auto.

margin
	The percentage kept clear at each edge, for TVs that overscan. Write a number from 0 to 40; per connector. Default: 0.

antialias
	Smooths the object's edges. Write off, on or auto; per connector. Default: auto.

max\_fps
	Draws on every second, third or later refresh to stay at or under this rate, which keeps a fanless board cool. 0 is no limit. Write a number from 0 to 1000; per connector. Default: 0.

quality
	With auto, if frames come late, kmspin gives up shaders' resolution, then anti-aliasing, then models' detail, then resolution, and then half the frame rate. Setting antialias, mode or max\_fps keeps that setting as it is. With full, nothing is given up. Write auto or full. Default: auto.

hud
	Shows the renderer, the mode, the frame rate, a graph of frame times, missed flips and the temperature, in the top right corner. Write off or on. Default: off.

cec
	Sends TVs to standby outside the opening hours, and wakes them, over HDMI-CEC. Write off or on. Default: on.

# [schedule]

daily
	When the screen is on or, in a folder's file, when that folder plays. A range may run past midnight. Left empty, it is always. Write on, off, or up to 8 ranges such as 09:00-12:00, 14:00-18:00 or 9am-6pm. Default: empty.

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

from
	The first day. Before it the screen is off, or the folder does not play. Write a date such as 2027-03-01, 1.3.2027 or 1 Mar 2027. Default: empty.

until
	The last day, up to its midnight or to the end of hours that run past it. After that the screen stays off, or the folder does not play. Write a date such as 2027-03-01, 1.3.2027 or 1 Mar 2027. Default: empty.

exclusive
	In a folder's file: while this folder is due, only exclusive folders play. It has no effect in the main settings. Write off or on. Default: off.

timezone
	The zone of all hours and dates. Left empty, it is the system's. Write a zone such as Europe/Berlin. Default: empty.

# [input]

touch
	Lets visitors turn and zoom the object by touch or mouse. Write off or on. Default: on.

browse
	Lets visitors go to the next or previous picture or model, with arrows on the screen or a swipe. Write off or on. Default: off.

hint
	The words that invite visitors to browse. With "" there are none. Write text of up to 2047 characters. Default: Touch the arrows, or swipe.

# SEE ALSO

*kmspin*(1)
