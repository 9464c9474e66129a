/* OBJ, STL and PLY. assimp is given no file but through us, so it cannot leave the root. */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <cglm/cglm.h>
#include <string.h>

#include "import/limits.h"
#include "import/model/readers.h"

#define XYZ(vector) ((vec3){(vector).x, (vector).y, (vector).z})

struct reader {
    struct draft *draft;
    GBytes *model;
    const char *name;   /* that assimp knows it by */
    char *library_path; /* of the MTL file, from which texture paths start */
    struct error missing;
};

struct open_file {
    struct aiFile calls;
    GBytes *bytes;
    size_t position;
};

static size_t file_size(struct aiFile *file) {
    return g_bytes_get_size(((struct open_file *)file)->bytes);
}

static size_t file_tell(struct aiFile *file) {
    return ((struct open_file *)file)->position;
}

static size_t file_read(struct aiFile *file, char *out, size_t size, size_t count) {
    struct open_file *own = (struct open_file *)file;
    count = size ? MIN_OF(count, (file_size(file) - own->position) / size) : 0;
    memcpy(out, (const char *)g_bytes_get_data(own->bytes, NULL) + own->position, count * size);
    own->position += count * size;
    return count;
}

static enum aiReturn file_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    offset += origin == aiOrigin_CUR   ? file_tell(file)
              : origin == aiOrigin_END ? file_size(file)
                                       : 0;
    if (offset > file_size(file))
        return aiReturn_FAILURE;
    ((struct open_file *)file)->position = offset;
    return aiReturn_SUCCESS;
}

static GBytes *read_library(struct reader *reader, const char *name) {
    const struct model_files *files = &reader->draft->files;
    /* When the library that the model names is missing, assimp tries the model's own name. */
    g_autofree char *own = g_path_get_basename(files->model_path);
    memcpy(own + strlen(own) - 3, "mtl", 4);
    bool is_guess = g_str_has_suffix(name, "kmspin-model.mtl");
    struct error err;
    GBytes *bytes =
        files_read(files, files->model_path, is_guess ? own : name, 16 * MEGABYTE, &err);
    if (bytes && !reader->library_path)
        reader->library_path = files_find(files, files->model_path, is_guess ? own : name);
    if (!bytes && !reader->missing.text[0])
        reader->missing = err;
    return bytes;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *name, const char *mode) {
    struct reader *reader = (struct reader *)(void *)io->UserData;
    if (mode[0] != 'r')
        return NULL;
    GBytes *bytes = g_str_has_suffix(name, reader->name) ? g_bytes_ref(reader->model)
                                                         : read_library(reader, name);
    if (!bytes)
        return NULL;
    struct open_file *file = g_new(struct open_file, 1);
    *file = (struct open_file){{.ReadProc = file_read,
                                .TellProc = file_tell,
                                .FileSizeProc = file_size,
                                .SeekProc = file_seek},
                               bytes,
                               0};
    return &file->calls;
}

static void close_file(struct aiFileIO *io, struct aiFile *file) {
    (void)io;
    g_bytes_unref(((struct open_file *)file)->bytes);
    g_free(file);
}

static bool texture_name(const struct aiMaterial *source, enum aiTextureType type,
                         struct aiString *name) {
    return aiGetMaterialTexture(source, type, 0, name, NULL, NULL, NULL, NULL, NULL, NULL) ==
               aiReturn_SUCCESS &&
           name->length > 0;
}

static void read_texture(struct reader *reader, const struct aiMaterial *source,
                         struct model_material *material) {
    struct draft *draft = reader->draft;
    struct aiString name, cutout;
    if (!texture_name(source, aiTextureType_DIFFUSE, &name))
        return;
    if (texture_name(source, aiTextureType_OPACITY, &cutout) &&
        material->alpha_mode == ALPHA_OPAQUE)
        material->alpha_mode = ALPHA_MASK;
    material->alpha_cutoff = 0.5F;
    int image = draft_find_image(draft, name.data);
    if (image < 0) {
        struct error err;
        const char *from = reader->library_path ? reader->library_path : draft->files.model_path;
        GBytes *bytes = files_read(&draft->files, from, name.data, PICTURE_MAX_BYTES, &err);
        image = draft_add_image(draft, name.data, bytes, &err);
    }
    struct draft_texture texture = draft_texture_of(image);
    texture.keeps_alpha = material->alpha_mode != ALPHA_OPAQUE;
    texture.stays_srgb = draft->request->options.is_classic;
    material->maps[MAP_COLOR].texture = draft_add_texture(draft, &texture);
    /* Exporters write any Kd beside a texture, black too, and viewers ignore it. */
    glm_vec3_one(material->color);
}

static uint32_t add_material(struct reader *reader, const struct aiMaterial *source,
                             bool has_colors) {
    struct draft_material material = draft_plain_material();
    material.flat.shows_back = true; /* these formats promise nothing about winding */
    struct aiString name = {0};
    struct aiColor4D color;
    aiGetMaterialString(source, AI_MATKEY_NAME, &name);
    bool is_given = reader->library_path && strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) != 0;
    if (is_given) {
        if (!has_colors &&
            aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color) == aiReturn_SUCCESS)
            glm_vec3_copy((vec3){color.r, color.g, color.b}, material.flat.color);
        float opacity = 1;
        aiGetMaterialFloatArray(source, AI_MATKEY_OPACITY, &opacity, NULL);
        /* "Tr 1" should mean invisible, but exporters that write it mean opaque. */
        if (opacity > 0 && opacity < 1) {
            material.flat.color[3] = opacity;
            material.flat.alpha_mode = ALPHA_BLEND;
        }
    }
    read_texture(reader, source, &material.flat);
    /* A scan's colours have its highlights in them already. */
    bool is_scan = has_colors || material.flat.maps[MAP_COLOR].texture >= 0;
    material.flat.roughness = is_scan ? 0.85F : material.flat.roughness;
    material.is_bare = !is_given && !is_scan;
    return draft_add_material(reader->draft, &material);
}

/* The shader turns a normal round on a triangle that is seen from behind, so the winding has to
 * agree with the normals. */
static bool winds_backwards(const struct aiMesh *mesh, const unsigned corners[3]) {
    vec3 one, other, facing, given = {0};
    glm_vec3_sub(XYZ(mesh->mVertices[corners[1]]), XYZ(mesh->mVertices[corners[0]]), one);
    glm_vec3_sub(XYZ(mesh->mVertices[corners[2]]), XYZ(mesh->mVertices[corners[0]]), other);
    glm_vec3_cross(one, other, facing);
    for (int i = 0; i < 3; i++)
        glm_vec3_add(given, XYZ(mesh->mNormals[corners[i]]), given);
    return glm_vec3_dot(facing, given) < 0;
}

static bool add_mesh(struct draft *draft, const struct aiMesh *mesh, uint32_t material,
                     bool uses_normals, struct error *err) {
    uses_normals &= mesh->mNormals != NULL;
    bool is_textured = draft_material_at(draft, material)->flat.maps[MAP_COLOR].texture >= 0;
    uint32_t base = draft->vertices->len;
    for (unsigned i = 0; i < mesh->mNumVertices; i++) {
        struct aiVector3D at = mesh->mVertices[i];
        struct aiVector3D normal = uses_normals ? mesh->mNormals[i] : (struct aiVector3D){0};
        struct source_vertex vertex = {
            {at.x, at.y, at.z}, {normal.x, normal.y, normal.z}, {1, 1, 1, 1}, {0}, NULL};
        const struct aiColor4D *colors = mesh->mColors[0];
        if (colors) /* without its alpha, which is often 0 for no reason */
            glm_vec3_copy((vec3){colors[i].r, colors[i].g, colors[i].b}, vertex.color);
        if (is_textured && mesh->mTextureCoords[0])
            glm_vec2_copy((vec2){mesh->mTextureCoords[0][i].x, 1 - mesh->mTextureCoords[0][i].y},
                          vertex.texel);
        draft_add_vertex(draft, &vertex, material);
    }
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices != 3)
            continue;
        const unsigned *corners = face->mIndices;
        if (MAX_OF(MAX_OF(corners[0], corners[1]), corners[2]) >= mesh->mNumVertices)
            return error_set(err, "an index is out of range; export it again");
        bool flip = uses_normals && winds_backwards(mesh, corners);
        draft_add_triangle(draft, base + corners[0], base + corners[1 + flip],
                           base + corners[2 - flip]);
    }
    return true;
}

static bool add_scene(struct reader *reader, const struct aiScene *scene, enum mesh_format format,
                      struct error *err) {
    g_autofree uint32_t *materials = g_new0(uint32_t, scene->mNumMaterials + 1); /* from 1 */
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        uint32_t *material = &materials[mesh->mMaterialIndex];
        if (!*material)
            *material =
                1 + add_material(reader, scene->mMaterials[mesh->mMaterialIndex], mesh->mColors[0]);
        /* STL has only one normal for each face, which makes every curve look cut. */
        if (!add_mesh(reader->draft, mesh, *material - 1, format != FORMAT_STL, err))
            return false;
    }
    return true;
}

bool read_with_assimp(struct draft *draft, GBytes *file, enum mesh_format format,
                      struct error *err) {
    static const struct {
        const char *name;
        GBytes *(*preflight)(GBytes *file, struct error *err);
    } formats[] = {[FORMAT_OBJ] = {"kmspin-model.obj", preflight_obj},
                   [FORMAT_STL] = {"kmspin-model.stl", preflight_stl},
                   [FORMAT_PLY] = {"kmspin-model.ply", preflight_ply}};
    struct reader reader = {draft, formats[format].preflight(file, err),
                            .name = formats[format].name};
    if (!reader.model)
        return false;
    struct aiFileIO io = {open_file, close_file, (aiUserData)&reader};
    const struct aiScene *scene = aiImportFileEx(reader.name, aiProcess_Triangulate, &io);
    g_bytes_unref(reader.model);
    if (scene && reader.missing.text[0] && !reader.library_path)
        result_note(draft->files.result, "%s: it is plain for want of its materials %s",
                    draft->files.model_path, reader.missing.text);
    bool ok = scene ? add_scene(&reader, scene, format, err)
                    : limits_damaged(aiGetErrorString(), "export it again", err);
    aiReleaseImport(scene);
    g_free(reader.library_path);
    return ok;
}
