/* The settings parser. */
#include <ctype.h>
#include <stdlib.h>

#include "settings/ini_file.h"
#include "settings/keys.h"
#include "settings/settings.h"
#include "unit.h"

static struct settings settings;
static char mistakes[8192];

static int load_bytes(const char *text, size_t size) {
    struct problems problems = {0};
    settings_set_defaults(&settings);
    settings_apply_text(&settings, text, size, "/card/k.conf", &problems);
    settings_finish(&settings);
    mistakes[0] = '\0';
    for (int i = 0; i < problems.count; i++)
        text_append(mistakes, sizeof mistakes, "%s\n", problems.all[i].text);
    int count = problems.count;
    problems_clear(&problems);
    return count;
}

static int load(const char *text) {
    return load_bytes(text, strlen(text));
}

static void assert_same(const char *clean, const char *typed) {
    static struct settings expected;
    assert_int_equal(load(clean), 0);
    memcpy(&expected, &settings, sizeof settings);
    if (load(typed) != 0 || memcmp((char *)&settings, (char *)&expected, sizeof settings) != 0)
        fail_msg("\"%s\" is not read as \"%s\" %s", typed, clean, mistakes);
}

TEST(defaults_depend_on_the_shading_unless_they_are_set) {
    load("");
    assert_true(settings.item.look.shading == SHADING_AUTO && settings.item.look.has_shadow);
    load("material.shading = blinn");
    assert_false(settings.item.look.has_shadow);
    assert_true(settings.item.look.ambient == 0.05 && settings.item.look.specular == 0.3);
    assert_true(settings.item.look.shininess == 32 && settings.item.look.fov_deg == 45);
    load("[material]\nspecular=0.5\nshading=phong");
    assert_true(settings.item.look.ambient == 0.1 && settings.item.look.specular == 0.5);
    assert_true(settings.item.look.shininess == 8);
}

TEST(values_as_people_type_them_mean_the_obvious_thing) {
    static const char *const pairs[][2] = {
        {"object.spin=7.5", "object.spin = 7,5"},
        {"object.spin=7.5", "object.spin: \"7.5\" ; slow"},
        {"object.spin=-7", "object.spin = −7°# slow"},
        {"object.spin=7", "[ Object ] ; x\n\t SPIN\u00a0=\u00a0+7 // slow"},
        {"material.ambient=0.125", "material.ambient=0,125"},
        {"object.yaw=100.125", "object.yaw=100,125"},
        {"object.color=#ff8800", "object.Colour = #F80 # orange"},
        {"object.color=#ff8800", "object.color = “FF8800”"},
        {"light.position=1 2 3", "light.position = 1, 2, 3"},
        {"light.position=1 2 3", "light.position = (1,2,3) ; here"},
        {"light.position=1 2 3", "light.position = 1 , 2 ,3"},
        {"light.position=1.5 2.5 3", "light.position = 1,5  2,5\t3"},
        {"light.position=1.5 2.5 3", "light.position = 1,5, 2,5, 3"},
        {"material.shading=blinn", "material.shading = 'Blinn-Phong'"},
        {"display.mode=1920x1080@59.94", "display.mode = 1920 × 1080 @ 59,94 Hz"},
        {"display.rotate=270", "display.rotate = -90"},
        {"display.margin=5", "display.margin = 5 %"},
        {"display.antialias=off", "display.antialias = No"},
        {"object.texture=none", "object.texture = None ; plain"},
        {"object.texture=/card/a/b c.png", "object.texture = \"a\\b c.png\" # logo"},
    };
    for (int i = 0; i < COUNT_OF(pairs); i++)
        assert_same(pairs[i][0], pairs[i][1]);
}

TEST(a_path_keeps_its_punctuation_and_its_length) {
    char text[1200] = "[object]\ntexture = #1 ; a=b: 100%s ", name[901] = "";
    memset(name, 'x', sizeof name - 1);
    text_append(text, sizeof text, "%s\nspin = 3", name);
    assert_int_equal(load(text), 0);
    assert_contains(settings.item.texture.path, "/card/#1 ; a=b: 100%s xxx");
    assert_contains(settings.item.texture.path, name);
    assert_true(settings.item.look.spin_deg_per_s == 3);
}

TEST(a_mistake_names_the_line_and_what_is_allowed) {
    static const char *const cases[][2] = {
        {"[camera]\r\n\r\nfov = 0",
         "k.conf:3: camera.fov: \"0\" is not allowed; write a number from 1"},
        {"camera.fov = nan", "a number from 1 to 170"},
        {"object.spin = 1e999", "a number from"},
        {"object.spin = 0x10", "a number from"},
        {"object.spin = 1 2", "a number from"},
        {"object.spin =", "a number from"},
        {"material.shininess = 1,000", "thousands separator"},
        {"camera.position = 0 0 0.5", "inside the cube"},
        {"light.position = 1,2 3", "three numbers"},
        {"light.position = 1 2 3 4", "three numbers"},
        {"light.color = 255", "a colour code such as #ffffff"},
        {"material.shading = flat", "phong, blinn, pbr or auto"},
        {"object.texture = C:\\me\\a.png", "Windows drive"},
        {"[object]\nspn = 3",
         "k.conf:2: unknown setting spn under [object]; perhaps you meant spin"},
        {"[schedule]\ntill = 1.3.2027", "perhaps you meant until"},
        {"[scene]\nrotat = 90", "perhaps you meant rotate, under [display]"},
        {"[object]\nfov = 3", "fov does not belong under [object]; move it under [camera]"},
        {"[lihgt]\ncolor = #fff",
         "[lihgt] is not a heading; color belongs under [object] or [light]"},
        {"spin = 3", "spin has no heading above it; move it under [object]"},
        {"mon-fri = 9-17", "move it under [schedule]"},
        {"[object]\nspin 3", "k.conf:2: cannot read \"spin 3\""},
        {"[object\nspin = 3", "k.conf:1: cannot read"},
        {"[display HDMI-A-1]\ndevice = auto", "cannot differ between connectors"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(load(cases[i][0]), 1);
        assert_contains(mistakes, cases[i][1]);
    }
    assert_int_equal(load_bytes("\xff\xfe[\0o\0", 6), 1);
    assert_contains(mistakes, "save it as UTF-8");
}

TEST(each_line_has_a_kind_and_belongs_to_the_heading_above_it) {
    static const struct {
        const char *text, *section;
        enum ini_line_kind kind;
        bool is_malformed;
    } cases[] = {
        {"\xef\xbb\xbf\xef\xbb\xbf a.b = 1", "", INI_SETTING, false},
        {"[object] ; a note", "object", INI_HEADING, false},
        {"    spin: 3", "object", INI_SETTING, false},
        {"\u00a0\t", "object", INI_BLANK, false},
        {"; [scene]", "object", INI_COMMENT, false},
        {"# a note\u2028spin = 3", "object", INI_COMMENT, true},
        {"spin ; = 3", "object", INI_UNKNOWN, true},
        {"[camera", "camera", INI_HEADING, true},
        {"[light] color = #fff", "light", INI_HEADING, true},
    };
    struct ini_line line = {0};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char text[64];
        text_format(text, sizeof text, "%s\r\n", cases[i].text);
        ini_line_read(&(char *){text}, &line);
        assert_int_equal(line.number, i + 1);
        assert_int_equal(line.kind, cases[i].kind);
        assert_int_equal(line.is_malformed, cases[i].is_malformed);
        assert_string_equal(line.section, cases[i].section);
    }
}

TEST(a_mistake_costs_only_its_own_key) {
    assert_int_equal(load("[camera]\nfov=30\nfov=0\nwhat\nposition=0 0 9\nzoom=1"), 3);
    assert_true(settings.item.look.fov_deg == 45 && settings.item.look.camera.at.z == 9);
}

TEST(a_connectors_section_overrides_display_in_any_order_but_not_the_command_line) {
    load("[display hdmi-a-1]\nrotate=90\n[display]\nrotate=180\nmargin=3");
    assert_int_equal(settings.device.display.outputs[0].rotate, ROTATE_90);
    assert_true(settings.device.display.outputs[0].margin_percent == 3);
    struct error err;
    assert_true(settings_apply_argument(&settings, "display.rotate=270", &err));
    settings_finish(&settings);
    assert_int_equal(settings.device.display.outputs[0].rotate, ROTATE_270);
}

static const char *pick(uint64_t *seed, const char *const *choices) {
    int count = 0;
    while (choices[count])
        count++;
    return choices[random_below(seed, count)];
}
#define PICK(seed, ...) pick(seed, (const char *const[]){__VA_ARGS__, NULL})

static void append_in_any_case(uint64_t *seed, char *out, size_t size, const char *text) {
    for (; *text; text++)
        text_append(out, size, "%c", random_below(seed, 2) ? toupper(*text) : *text);
}

/* The same value twice: as the manual writes it, and as somebody might. */
static bool invent_value(uint64_t *seed, const struct value_rule *rule, char *clean, char *typed) {
    if (rule->type == &value_number) {
        double share = (1 + random_below(seed, 98)) / 100.0;
        text_format(clean, 64, "%.2f", rule->min + share * (rule->max - rule->min));
    } else if (rule->type == &value_color) {
        text_format(clean, 64, "#%06x", random_below(seed, 1 << 24));
    } else if (rule->type == &value_choice) {
        text_format(clean, 64, "%s", pick(seed, rule->words));
    } else if (rule->type == &value_point || rule->type == &value_camera) {
        text_format(clean, 64, "%d.5 -%d 2.25", random_below(seed, 50), random_below(seed, 50));
    } else {
        return false;
    }
    const char *point = PICK(seed, ".", ","), *gap = PICK(seed, " ", ", ", "\t", "  ");
    typed[0] = '\0';
    for (const char *c = clean; *c; c++)
        append_in_any_case(seed, typed, 64, *c == '.' ? point : *c == ' ' ? gap : (char[]){*c, 0});
    return true;
}

TEST(any_way_of_typing_a_file_gives_the_same_settings) {
    for (uint64_t seed = 1, round = 0; round < 500; round++) {
        char clean[4096] = "", typed[4096], plain[64], odd[64];
        const char *end = PICK(&seed, "\n", "\r\n", "\r");
        text_format(typed, sizeof typed, "%s", PICK(&seed, "", "\xef\xbb\xbf"));
        for (int line = 0; line < 12; line++) {
            const struct setting_key *key = &setting_keys[random_below(&seed, setting_key_count)];
            if (!invent_value(&seed, &key->rule, plain, odd))
                continue;
            text_append(clean, sizeof clean, "[%s]\n%s=%s\n", key->section, key->name, plain);
            text_append(typed, sizeof typed, "%s[", PICK(&seed, "", "  "));
            append_in_any_case(&seed, typed, sizeof typed, key->section);
            text_append(typed, sizeof typed, "]%s%s", end, PICK(&seed, "", "\t", "    "));
            append_in_any_case(&seed, typed, sizeof typed, key->name);
            const char *quote = PICK(&seed, "", "\"", "'"), *equals = PICK(&seed, "=", " = ", ": ");
            const char *comment = PICK(&seed, "", " ", " # a note", "\t; it's \"so\"");
            text_append(typed, sizeof typed, "%s%s%s%s%s%s# x = 1%s", equals, quote, odd, quote,
                        comment, end, end);
        }
        assert_same(clean, typed);
    }
}

TEST(any_damage_to_a_file_leaves_every_number_in_its_range) {
    static const char good[] = "[object]\nspin = 7,5\ncolor = #abc\ntexture = \"a.png\"\n[camera]\n"
                               "fov=30\nposition = 1, 2, 3\n[display DP-1]\nmode = 800x600@60\n";
    static const char noise[] = "[]=:#;,.-+e\"' \n\r\\x09n\xef\xc2\xa0";
    for (uint64_t seed = 2, round = 0; round < 5000; round++) {
        char text[sizeof good];
        memcpy(text, good, sizeof good);
        for (int hits = 1 + random_below(&seed, 6); hits > 0; hits--) {
            int at = random_below(&seed, sizeof good - 1);
            text[at] = noise[random_below(&seed, sizeof noise - 1)];
        }
        if (load_bytes(text, (size_t)random_below(&seed, sizeof good)) > 0)
            assert_memory_equal(mistakes, "/card/k.conf:", 13);
        for (const struct setting_key *key = setting_keys; key < setting_keys + setting_key_count;
             key++) {
            if (key->rule.type != &value_number || key->scope == SCOPE_CONNECTOR)
                continue;
            double value = *(double *)((char *)&settings + key->offset);
            assert_true(value >= key->rule.min && value <= key->rule.max);
        }
    }
}

TEST(a_mistake_in_a_folders_settings_leaves_what_the_folder_above_had) {
    struct settings all;
    struct problems problems = {0};
    settings_set_defaults(&all);
    item_settings_apply_text(&all.item, "camera.fov = 70\ncontent.seconds = 5", "a", &problems);
    item_settings_apply_text(&all.item, "camera.fov = 0\ncontent.seconds = soon", "b", &problems);
    item_settings_finish(&all.item, (struct item_pictures){0});
    assert_true(all.item.look.fov_deg == 70 && all.item.seconds == 5 && problems.count == 2);
    problems_clear(&problems);
}
