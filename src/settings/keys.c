#include "settings/keys.h"

#include "settings/settings.h"

#define ITEM(field) .scope = SCOPE_ITEM, .offset = offsetof(struct item_settings, field)
#define DEVICE(field) .scope = SCOPE_DEVICE, .offset = offsetof(struct device_settings, field)
#define CONNECTOR(field) .scope = SCOPE_CONNECTOR, .offset = offsetof(struct output_wish, field)
#define NUMBER(low, high) .rule = {.type = &value_number, .min = (low), .max = (high)}
#define CHOICE(...) .rule = {.type = &value_choice, .words = (const char *const[]){__VA_ARGS__, 0}}
#define TYPE(name) .rule = {.type = &value_##name}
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
     .help = "How a picture that is not square meets a face: whole, cropped or distorted."},
    {"object", "model", TYPE(path), ITEM(model), .preset = "",
     .help = "A glTF, GLB, OBJ, STL or PLY model to show instead of the cube."},
    {"object", "up", CHOICE("auto", "x", "y", "z", "-x", "-y", "-z"), ITEM(up), .preset = "auto",
     .help = "The model's axis that points up. With auto that is z for STL, and y for the others."},
    {"object", "max_triangles", TYPE(budget), ITEM(max_triangles), .preset = "auto",
     .help = "A model with more is simplified. With auto the number suits the GPU."},
    {"object", "color", TYPE(color), ITEM(look.color), .preset = "#ffffff",
     .help = "Multiplies the picture."},
    {"object", "yaw", NUMBER(-36000, 36000), ITEM(look.yaw_deg), .preset = "24",
     .help = "The starting turn about the object's own upright axis, in degrees."},
    {"object", "pitch", NUMBER(-360, 360), ITEM(look.pitch_deg), .preset = "-22",
     .model_preset = "6",
     .help = "The tilt of that axis, in degrees. Above 0 shows the top; below 0 turns the sides up "
             "to the light."},
    {"object", "spin", NUMBER(-3600, 3600), ITEM(look.spin_deg_per_s), .preset = "-18",
     .help = "Degrees a second. Below 0 the near side moves to the left; 0 is still."},

    {"camera", "position", TYPE(camera), ITEM(look.camera), .preset = "auto",
     .help = "Where the eye is; it looks at the origin. With auto it stands on +Z, far enough for "
             "the whole object to fit at every angle."},
    {"camera", "fov", NUMBER(1, 170), ITEM(look.fov_deg), .preset = "45",
     .help = "The vertical field of view, in degrees."},

    {"light", "position", TYPE(point), ITEM(look.light_position), .preset = "5 5 10",
     .help = "A point light, fixed in the world, with no fall-off."},
    {"light", "color", TYPE(color), ITEM(look.light_color), .preset = "#ffffff",
     .help = "The light's colour."},

    {"material", "shading", CHOICE("phong", "blinn"), ITEM(look.shading), .preset = "blinn",
     .help = "The lighting model. Phong's highlight is tinted by the surface; Blinn's is not."},
    {"material", "ambient", NUMBER(0, 10), ITEM(look.ambient), .preset = "0.05",
     .phong_preset = "0.1", .help = "The light that reaches every face."},
    {"material", "specular", NUMBER(0, 10), ITEM(look.specular), .preset = "0.3",
     .phong_preset = "0.9", .help = "The strength of the highlight."},
    {"material", "shininess", NUMBER(0.1, 2048), ITEM(look.shininess), .preset = "32",
     .phong_preset = "8", .help = "Higher makes the highlight smaller."},

    {"scene", "background", TYPE(color), ITEM(look.background), .preset = "#252c3e",
     .help = "The colour behind the object."},
    {"scene", "caption", TYPE(text), ITEM(caption), .preset = "",
     .help = "Text under the object, in any script. A folder's caption.txt wins over it."},

    {"content", "path", TYPE(path), DEVICE(content_path), .preset = "",
     .help = "A picture, a model or a folder to show. Left empty, it is the board's content "
             "folder: /boot/firmware/kmspin, or else /srv/kmspin."},
    {"content", "seconds", NUMBER(1, 86400), ITEM(seconds), .preset = "30",
     .help = "How long each item of a playlist stays."},

    {"display", "device", TYPE(device), DEVICE(display.device), .preset = "auto",
     .help = "The card. Card numbers change between boots, so use a name in /dev/dri/by-path."},
    {"display", "connector", TYPE(connector), DEVICE(display.connector), .preset = "all",
     .help = "The displays to use. The card's others are switched off."},
    {"display", "api", CHOICE("auto", "legacy"), DEVICE(display.api), .preset = "auto",
     .help = "With auto, atomic modesetting is used where the driver has it."},
    {"display", "mode", TYPE(mode), CONNECTOR(mode), .preset = "auto",
     .help = "With auto: the kernel command line's mode, or else a smooth one that suits the "
             "display."},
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
     .help = "With auto, missed flips cost anti-aliasing, then resolution, then half the frame "
             "rate. Setting antialias, mode or max_fps protects that one; full protects all."},
    {"display", "cec", CHOICE("off", "on"), DEVICE(cec), .preset = "on",
     .help = "Sends TVs to standby outside the opening hours, and wakes them, over HDMI-CEC."},

    {"schedule", "daily", TYPE(hours), DEVICE(schedule.daily), .preset = "",
     .help = "When the screen is on. A range may run past midnight. Left empty, it is always on."},
    DAY("mon", 0, "Monday"),
    DAY("tue", 1, "Tuesday"),
    DAY("wed", 2, "Wednesday"),
    DAY("thu", 3, "Thursday"),
    DAY("fri", 4, "Friday"),
    DAY("sat", 5, "Saturday"),
    DAY("sun", 6, "Sunday"),
    {"schedule", "timezone", TYPE(timezone), DEVICE(schedule.timezone), .preset = "",
     .help = "The zone of those hours. Left empty, it is the system's."},

    {"input", "touch", CHOICE("off", "on"), DEVICE(touch), .preset = "on",
     .help = "Lets visitors turn and zoom the object by touch or mouse."},
};

const int setting_key_count = COUNT_OF(setting_keys);
_Static_assert(COUNT_OF(setting_keys) <= 64, "'given' has one bit for each key");
