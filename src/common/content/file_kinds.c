#include "content/file_kinds.h"

#include <glib.h>
#include <string.h>

#include "base/path.h"
#include "content/names.h"

const struct file_kind file_kind_camera_raw = {
    " dng cr2 cr3 crw nef nrw arw sr2 srf orf rw2 raf pef srw x3f 3fr iiq erf rwl raw ",
    FAMILY_PICTURE, "this is a camera raw file; export it from a photo program as JPEG"};

/* A video plays on a face, and nowhere else. */
const struct file_kind file_kind_video = {
    "", FAMILY_VIDEO,
    "this is a video, and a still picture is wanted here; save one of its frames as PNG or JPEG"};

static const struct file_kind kinds[] = {
    {" fbx dae blend max 3ds c4d ma mb skp usd usda usdc usdz x3d wrl vrml abc lwo ztl amf off "
     "reality vox rvt ifc ",
     FAMILY_MODEL, "this is a 3D model in a format that kmspin does not read; export it as GLB"},
    {" step stp iges igs sldprt sldasm f3d ipt iam 3dm x_t x_b catpart prt fcstd scad dwg dxf ",
     FAMILY_MODEL, "this is a CAD file; export it from the CAD program as GLB, 3MF or STL"},
    {" las laz e57 xyz pcd pts splat spz ", FAMILY_MODEL,
     "this is a point cloud; make a mesh of it, and export that as GLB"},
    {" gcode bgcode gco ", FAMILY_MODEL,
     "these are a 3D printer's instructions; copy the model's STL or 3MF instead"},
    {" avi wmv mpg mpeg mts m2ts ts vob ogv flv ", FAMILY_VIDEO, OTHER_VIDEO_FORMAT},
    {" srt vtt ", FAMILY_OTHER,
     "these are subtitles, which kmspin does not show; burn them into the video"},
    {" mp3 wav m4a aac flac ogg opus wma aif aiff ", FAMILY_OTHER,
     "this is a sound file, which kmspin does not play; take it out of the folder"},
    {" ttf otf ttc otc woff woff2 ", FAMILY_OTHER,
     "this is a font; put it in the content folder, or name it in scene.font"},
    {" eot pfb pfm fon dfont ", FAMILY_OTHER,
     "this is a font in a format that kmspin does not read; copy a TTF or OTF file"},
    {" rtf doc docx odt pages ", FAMILY_OTHER,
     "this is a word processor's file; for a caption, save it as plain text (.txt), and to show "
     "its pages, export it as PDF"},
    {" ppt pptx pps ppsx key odp xls xlsx ods numbers pub indd xps ", FAMILY_PICTURE,
     "this is a document that kmspin does not read; export it as PDF"},
    {" ai eps ps cdr afdesign sketch fig emf wmf odg ", FAMILY_PICTURE,
     "this is a drawing program's file; export it as PDF, SVG or PNG"},
    {" psd psb xcf kra afphoto procreate ico icns exr hdr jp2 j2k jxr dds ktx ktx2 basis ppm pgm "
     "pbm pcx qoi ",
     FAMILY_PICTURE,
     "this is a picture in a format that kmspin does not read; save it as PNG or JPEG"},
    {" fs fsh fp glslf vert vs vsh hlsl wgsl ", FAMILY_OTHER,
     "this is a shader; if it is GLSL and has a mainImage(), end its name in .frag"},
    {" rar 7z tar gz tgz bz2 xz zst ", FAMILY_OTHER,
     "this is an archive that kmspin does not open; unpack it, or make a zip"},
    {" update ", FAMILY_OTHER,
     "this is an update of kmspin; put it beside the kmspin folder and not in it, or install it "
     "under Settings on the page"},
    {" zip ", FAMILY_OTHER, "this is a zip; name it as the content, or name a file that is in it"},
    {" html htm mhtml webarchive ", FAMILY_OTHER,
     "this is a web page; save the picture that is on it, or print the page as PDF"},
    {" glb gltf obj stl ply 3mf ", FAMILY_OTHER,
     "this is a model, and a picture is wanted here; name it as the content, or in object.model"},
};

static const struct file_kind *kind_for(const char *ending) {
    g_autofree char *lower = g_ascii_strdown(ending, -1),
                    *word = g_strconcat(" ", lower, " ", NULL),
                    *name = g_strconcat(".", lower, NULL);
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (strstr(kinds[i].endings, word))
            return &kinds[i];
    return name_is_video(name)                          ? &file_kind_video
           : strstr(file_kind_camera_raw.endings, word) ? &file_kind_camera_raw
                                                        : NULL;
}

const struct file_kind *file_kind_named(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? kind_for(dot + 1) : NULL;
}

/* For a file that has lost its name's ending, or has been given a picture's. */
static const struct file_kind *kind_by_content(const uint8_t *head, size_t size) {
    static const struct {
        size_t offset;
        const char *magic, *ending;
    } signatures[] = {
        {4, "ftypcrx", "cr3"}, {4, "ftypM4A", "m4a"},
        {4, "ftyp", "mp4"},    {0, "FUJIFILM", "raf"},
        {0, "IIRO", "orf"},    {0, "Kaydara FBX", "fbx"},
        {0, "8BPS", "psd"},    {0, "{\\rtf", "rtf"},
        {0, "%!PS", "eps"},    {0, "Rar!", "rar"},
        {1, "KTX", "ktx"},     {0, "DDS ", "dds"},
        {4, "jP  ", "jp2"},    {0, "ISO-10303", "step"},
        {0, "v/1\1", "exr"},   {0, "\x1a\x45\xdf\xa3", "mkv"},
        {8, "AVI ", "avi"},
    };
    for (int i = 0; i < COUNT_OF(signatures); i++) {
        size_t offset = signatures[i].offset, length = strlen(signatures[i].magic);
        if (size >= offset + length && memcmp(head + offset, signatures[i].magic, length) == 0)
            return kind_for(signatures[i].ending);
    }
    return memmem(head, size, "<html", 5) || memmem(head, size, "<HTML", 5) ? kind_for("html")
                                                                            : NULL;
}

const struct file_kind *file_kind_of(const char *path, const uint8_t *head, size_t size) {
    const struct file_kind *kind = path ? file_kind_named(path) : NULL;
    return kind ? kind : kind_by_content(head, size);
}

bool file_kind_refuse(const char *path, const uint8_t *head, size_t size, struct error *err) {
    const struct file_kind *kind = file_kind_of(path, head, size);
    if (kind)
        return error_set(err, "%s", kind->advice);
    if (size > 16 && head[0] == 0 && memcmp(head, head + 1, size - 1) == 0)
        return error_set(err, "the file is damaged, as it starts with only zeros; copy it again");
    return error_set(err, "this is not a picture that kmspin reads; save it as PNG or JPEG");
}
