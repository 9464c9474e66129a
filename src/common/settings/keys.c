#include "settings/keys.h"

#define ITEM(field) .scope = SCOPE_ITEM, .offset = offsetof(struct item_settings, field)
#define DEVICE(field) .scope = SCOPE_DEVICE, .offset = offsetof(struct device_settings, field)
#define CONNECTOR(field) .scope = SCOPE_CONNECTOR, .offset = offsetof(struct output_config, field)
#define NUMBER(low, high) .rule = {.type = &value_number, .min = (low), .max = (high)}
#define CHOICE(...) .rule = {.type = &value_choice, .words = (const char *const[]){__VA_ARGS__, 0}}
#define TYPE(name) .rule = {.type = &value_##name}
#define AUTO(spinning, ...) .preset = "auto", .automatic = {spinning, __VA_ARGS__}
#define RESTING [SCENE_RESTING]
#define FULL [SCENE_FULL]
#define MODEL [SCENE_MODEL]
#define CLASSIC [SCENE_CLASSIC]
#define PHONG [SCENE_CLASSIC_PHONG]
#define FACE(name, face, where)                                                                    \
    { "object", name, TYPE(picture), ITEM(faces[face]), .preset = "", .help = "The picture " where }
#define DAY(name, day, whole_name)                                                                 \
    {                                                                                              \
        "schedule", name, TYPE(hours), DEVICE(schedule.days[day]),                                 \
            .preset = "", .help = whole_name "'s hours, in place of the daily ones."               \
    }

/* A choice's words stand in the order of its enum. */
const struct setting_key setting_keys[] = {
    {"object", "texture", TYPE(picture), ITEM(texture), .preset = "",
     .help = "One picture for all faces. Left empty, the built-in picture is shown."},
    FACE("front", FACE_FRONT, "on the front (+Z)."),
    FACE("right", FACE_RIGHT, "on the right (+X)."),
    FACE("back", FACE_BACK, "on the back (-Z)."),
    FACE("left", FACE_LEFT, "on the left (-X)."),
    FACE("top", FACE_TOP, "on top (+Y), with its upper edge toward the back."),
    FACE("bottom", FACE_BOTTOM, "underneath (-Y), with its upper edge toward the front."),
    {"object", "fit", CHOICE("contain", "cover", "stretch"), ITEM(fit), .preset = "contain",
     .help =
         "How a picture is fitted to a face of another shape: shown whole, cropped or distorted."},
    {"object", "shape", CHOICE("auto", "cube", "box"), ITEM(shape), .preset = "auto",
     .help = "With auto, each picture rests in its own shape, and a spinning box has the shape "
             "that most of its pictures share. With box, all pictures get the commonest shape. The "
             "classic scenes have a cube unless this is box."},
    {"object", "model", TYPE(path), ITEM(model), .preset = "",
     .help = "A glTF, GLB, OBJ, STL, PLY or 3MF model to show instead of the cube."},
    {"object", "up", CHOICE("auto", "x", "y", "z", "-x", "-y", "-z"), ITEM(up), .preset = "auto",
     .help = "The model's axis that points up. With auto that is z for STL and 3MF, and y for the "
             "others."},
    {"object", "max_triangles", TYPE(budget), ITEM(max_triangles), .preset = "auto",
     .help = "A model with more triangles is simplified. With auto the number suits the GPU."},
    {"object", "animation", TYPE(animation), ITEM(animation), .preset = "auto",
     .help = "The model's animation to play, in a loop. With auto it is the first. 'kmspin check' "
             "lists a model's animations."},
    {"object", "color", TYPE(color), ITEM(look.color), .preset = "#ffffff",
     .help = "A tint, by which the picture's colours are multiplied."},
    {"object", "yaw", NUMBER(-36000, 36000), ITEM(look.yaw_deg), AUTO("24", RESTING = "0"),
     .help = "The starting rotation about the object's own upright axis, in degrees. An object "
             "rests if it stops on each picture; see pause."},
    {"object", "pitch", NUMBER(-360, 360), ITEM(look.pitch_deg),
     AUTO("17", RESTING = "0", MODEL = "15", CLASSIC = "-22"),
     .help = "The tilt of that axis, in degrees. Above 0 shows the top. With auto, an object that "
             "rests tilts for each turn, and a model in a classic scene has 6."},
    {"object", "spin", NUMBER(-3600, 3600), ITEM(look.spin_deg_per_s),
     AUTO("-18", RESTING = "-60", FULL = "-45"),
     .help = "The speed of rotation, in degrees a second. Below 0 the near side moves to the left; "
             "0 is still."},
    {"object", "pause", NUMBER(0, 86400), ITEM(look.pause_s), AUTO("0", RESTING = "4.5"),
     .help =
         "Seconds to rest after each quarter turn; 0 spins evenly. With auto the object rests "
         "if it has several pictures, and for longer on a page, a slide or a long caption. In a "
         "classic scene it rests only if one of those pictures is a video."},
    {"object", "size", NUMBER(0.05, 10), ITEM(look.size), .preset = "1",
     .help = "Multiplies the size at which the automatic camera shows the object."},

    {"camera", "position", TYPE(camera), ITEM(look.camera), .preset = "auto",
     .help = "Where the eye is; it looks at the origin. With auto it stands on +Z, far enough for "
             "the whole object to fit at every angle."},
    {"camera", "fov", NUMBER(1, 170), ITEM(look.fov_deg), AUTO("45", ),
     .help = "The vertical field of view, in degrees. Outside the classic scenes, the automatic "
             "camera has a longer lens unless this is set."},

    {"light", "position", TYPE(point), ITEM(look.light_position),
     AUTO("4 -2 9", RESTING = "4 0 9", CLASSIC = "5 5 10"),
     .help = "A point light, fixed in the world, with no fall-off."},
    {"light", "color", TYPE(color), ITEM(look.light_color), .preset = "#ffffff",
     .help = "The light's colour."},
    {"light", "environment", TYPE(environment), ITEM(environment), .preset = "studio",
     .help = "The surroundings that light a model with pbr shading, as an equirectangular Radiance "
             "picture."},
    {"light", "exposure", NUMBER(0.01, 100), ITEM(look.exposure), .preset = "1",
     .help = "Multiplies the environment's light, and the light that a model emits."},

    {"material", "shading", CHOICE("phong", "blinn", "pbr", "auto"), ITEM(look.shading),
     .preset = "auto",
     .help = "With auto, the showroom: the cube in Blinn-Phong, and models in pbr unless a key of "
             "the point light or the highlight is set. Naming phong or blinn selects its classic "
             "scene. Phong's highlight is tinted by the surface; Blinn's is not."},
    {"material", "shader", TYPE(shader), ITEM(shader), .preset = "none",
     .help = "A fragment shader of your own, in GLSL ES 1.00, that lights the cube."},
    {"material", "detail", CHOICE("auto", "full", "lean"), ITEM(look.detail), .preset = "auto",
     .help = "How accurately pbr shading is computed. With auto it is lean on the smallest GPUs, "
             "and on any other that cannot keep up its frame rate."},
    {"material", "ambient", NUMBER(0, 10), ITEM(look.ambient),
     AUTO("0.46", CLASSIC = "0.05", PHONG = "0.1"), .help = "The light that reaches every face."},
    {"material", "diffuse", NUMBER(0, 10), ITEM(look.diffuse), AUTO("0.54", CLASSIC = "1"),
     .help = "The extra light on a face that points straight at the light."},
    {"material", "specular", NUMBER(0, 10), ITEM(look.specular),
     AUTO("0.24", CLASSIC = "0.3", PHONG = "0.9"), .help = "The strength of the highlight."},
    {"material", "shininess", NUMBER(0.1, 2048), ITEM(look.shininess),
     AUTO("32", RESTING = "48", PHONG = "8"), .help = "Higher makes the highlight smaller."},

    {"scene", "layout", CHOICE("auto", "full", "showroom"), ITEM(layout), .preset = "auto",
     .help = "With full, a picture is shown as large as the screen allows. With showroom it is on "
             "a box. With auto, PDF pages, clips, shaders and pictures in the screen's shape are "
             "full. The classic scenes ignore this."},
    {"scene", "transition", CHOICE("turn", "fade", "cut"), ITEM(look.transition), .preset = "turn",
     .help = "How a picture that rests gives way to the next picture, and an item to the next "
             "item. With turn, the lit box turns; a model or a spinning cube slides instead."},
    {"scene", "background", TYPE(color), ITEM(look.background), .preset = "#252c3e",
     .help = "The colour behind the object."},
    {"scene", "shadow", CHOICE("off", "on"), ITEM(look.has_shadow), AUTO("on", CLASSIC = "off"),
     .help = "A soft shadow under the object."},
    {"scene", "backdrop", TYPE(picture), ITEM(backdrop), .preset = "",
     .help = "A picture behind everything, cropped to fill the screen. Left empty, it is the "
             "folder's file named backdrop."},
    {"scene", "logo", TYPE(picture), ITEM(logo), .preset = "",
     .help = "A picture in the top left corner. Left empty, it is the folder's file named "
             "corner-logo."},
    {"scene", "qr", TYPE(qr), ITEM(qr), .preset = "",
     .help = "A link or other text, shown as a QR code in a bottom corner. A comment on the same "
             "line would become part of the code."},
    {"scene", "caption", TYPE(text), ITEM(caption), .preset = "",
     .help = "Text with the object, in any script. A folder's caption.txt, and a picture's own "
             "NAME.txt, win over it."},
    {"scene", "font", TYPE(font), ITEM(font), .preset = "",
     .help =
         "The captions' font. Left empty, it is a font file in the folder, or else the system's."},
    {"scene", "text_color", TYPE(optional_color), ITEM(text_color), .preset = "auto",
     .help = "The captions' colour. With auto it is light or dark, to suit what is behind it."},
    {"scene", "text_size", NUMBER(0.25, 4), ITEM(text_size), .preset = "1",
     .help = "Multiplies the captions' automatic size, as far as the captions then fit."},
    {"scene", "logo_size", NUMBER(0.25, 3), ITEM(logo_size), .preset = "1",
     .help = "Multiplies the corner logo's automatic size."},
    {"scene", "pattern", CHOICE("none", "bars", "ramp", "pixels", "geometry", "motion"),
     DEVICE(pattern), .preset = "none",
     .help = "A test pattern, which is shown in place of everything else. They test colour order "
             "and range, banding, scaling, overscan and tearing."},

    {"content", "path", TYPE(path), DEVICE(content_path), .preset = "",
     .help = "A picture, a clip, a shader, a model or a folder to show. Left empty, it is the "
             "board's content folder: /boot/firmware/kmspin, or else /srv/kmspin."},
    {"content", "seconds", NUMBER(1, 86400), ITEM(seconds), .preset = "30",
     .help = "How long each item stays on screen. An item is a folder's pictures and clips, or a "
             "model. A clip always plays to its end."},

    {"video", "sound", CHOICE("off", "on"), ITEM(has_sound), .preset = "off",
     .help = "Plays the sound of videos, through HDMI."},
    {"video", "convert", CHOICE("auto", "never"), DEVICE(convert), .preset = "auto",
     .help = "With auto, a clip that is costly for this board to decode is converted once, into "
             "the cache. The clip's own file is never changed."},

    {"display", "device", TYPE(device), DEVICE(display.device), .preset = "auto",
     .help = "The graphics device. The numbers in /dev/dri change between boots, so use a name in "
             "/dev/dri/by-path."},
    {"display", "connector", TYPE(connector), DEVICE(display.connector), .preset = "all",
     .help = "The displays to use. The graphics device's other displays are switched off."},
    {"display", "api", CHOICE("auto", "legacy"), DEVICE(display.api), .preset = "auto",
     .help = "With auto, atomic modesetting is used where the driver has it."},
    {"display", "mode", TYPE(mode), CONNECTOR(mode), .preset = "auto",
     .help = "The resolution and refresh rate. With auto it is the mode on the kernel command "
             "line, or else a mode that suits the display and moves smoothly."},
    {"display", "rotate", CHOICE("0", "90", "180", "270", "auto"), CONNECTOR(rotate),
     .preset = "auto",
     .help = "Turns the picture clockwise. With auto it follows the panel's own orientation."},
    {"display", "margin", NUMBER(0, 40), CONNECTOR(margin_percent), .preset = "0",
     .help = "The percentage kept clear at each edge, for TVs that overscan."},
    {"display", "antialias", CHOICE("off", "on", "auto"), CONNECTOR(antialias), .preset = "auto",
     .help = "Smooths the object's edges."},
    {"display", "max_fps", NUMBER(0, 1000), CONNECTOR(max_fps), .preset = "0",
     .help = "Draws on every second, third or later refresh to stay at or under this rate, which "
             "keeps a fanless board cool. 0 is no limit."},
    {"display", "quality", CHOICE("auto", "full"), DEVICE(display.quality), .preset = "auto",
     .help = "With auto, if frames come late, kmspin gives up shaders' resolution, then "
             "anti-aliasing, then models' detail, then resolution, and then half the frame rate. "
             "Setting antialias, mode or max_fps "
             "keeps that setting as it is. With full, nothing is given up."},
    {"display", "hud", CHOICE("off", "on"), DEVICE(hud), .preset = "off",
     .help = "Shows the renderer, the mode, the frame rate, a graph of frame times, missed flips "
             "and the temperature, in the top right corner."},
    {"display", "cec", CHOICE("off", "on"), DEVICE(cec), .preset = "on",
     .help = "Sends TVs to standby outside the opening hours, and wakes them, over HDMI-CEC."},

    {"schedule", "daily", TYPE(hours), DEVICE(schedule.daily), .preset = "",
     .help = "When the screen is on or, in a folder's file, when that folder plays. A range may "
             "run past midnight. Left empty, it is always."},
    DAY("mon", 0, "Monday"),
    DAY("tue", 1, "Tuesday"),
    DAY("wed", 2, "Wednesday"),
    DAY("thu", 3, "Thursday"),
    DAY("fri", 4, "Friday"),
    DAY("sat", 5, "Saturday"),
    DAY("sun", 6, "Sunday"),
    {"schedule", "from", TYPE(date), DEVICE(schedule.from), .preset = "",
     .help = "The first day. Before it the screen is off, or the folder does not play."},
    {"schedule", "until", TYPE(date), DEVICE(schedule.until), .preset = "",
     .help = "The last day, up to its midnight or to the end of hours that run past it. After that "
             "the screen stays off, or the folder does "
             "not play."},
    {"schedule", "exclusive", CHOICE("off", "on"), DEVICE(schedule.is_exclusive), .preset = "off",
     .help = "In a folder's file: while this folder is due, only exclusive folders play. It has no "
             "effect in the main settings."},
    {"schedule", "timezone", TYPE(timezone), DEVICE(schedule.timezone), .preset = "",
     .help = "The zone of all hours and dates. Left empty, it is the system's."},

    {"input", "touch", CHOICE("off", "on"), DEVICE(touch), .preset = "on",
     .help = "Lets visitors turn and zoom the object by touch or mouse."},
    {"input", "browse", CHOICE("off", "on"), ITEM(may_browse), .preset = "off",
     .help = "Lets visitors go to the next or previous picture or model, with arrows on the screen "
             "or a swipe."},
    {"input", "hint", TYPE(text), ITEM(hint), .preset = "Touch the arrows, or swipe",
     .help = "The words that invite visitors to browse. With \"\" there are none."},
};

const int setting_key_count = COUNT_OF(setting_keys);
_Static_assert(COUNT_OF(setting_keys) <= SETTING_KEYS_MAX, "raise SETTING_KEYS_MAX");
