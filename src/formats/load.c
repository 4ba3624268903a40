#include "formats/load.h"

#include "formats/bsp/bsp.h"
#include "formats/io/encoding.h"
#include "formats/map/map.h"
#include "formats/map/syntax.h"
#include "formats/mesh/obj.h"

#include <stdio.h>

/* Binary formats are tried first, and then text formats, each in this order. */
static const Format formats[] = {
    {"bsp", "BSP", false, bsp_detect, bsp_read, "bsp29 bsp2 2psb bsp30 ibsp38 qbsp38 ibsp46"},
    {"map", ".map", true, map_detect, map_read,
     "map-standard map-valve220 map-quake2 map-quake2-valve map-quake3-legacy map-quake3-valve "
     "map-quake3-brushdef"},
    {"obj", "OBJ", true, obj_detect, obj_read, ""},
};

/* This much of a file is decoded to tell binary from text, which saves decoding all of a large foreign
 * file. */
enum { HEAD_BYTES = 1024 };

/* Files that people mistake for a map. Each is known by its first bytes, given here in lower case. */
static const struct {
    const char *start, *cause;
} foreign_files[] = {
    {"pk\3\4", "it is a zip archive; name a file inside it, as in \"pak0.pk3/maps/dm1.bsp\""},
    {"pack", "it is a .pak archive; name a file inside it, as in \"pak0.pak/maps/e1m1.bsp\""},
    {"\x1f\x8b", "it is compressed with gzip; unpack it first"},
    {"version https://git-lfs", "it is a Git LFS pointer; fetch the file with `git lfs pull`"},
    {"versioninfo", "Source .vmf maps are not supported"},
    {"version 2", "Doom 3 .map files are not supported"},
    {"version 3", "Quake 4 .map files are not supported"},
    {"iwmap", "Call of Duty .map files are not supported"},
    {"iwad", "Doom WAD files are not supported"},
    {"pwad", "Doom WAD files are not supported"},
    {"wad2", "it is a texture WAD, which holds no geometry"},
    {"wad3", "it is a texture WAD, which holds no geometry"},
    {"blender", "Blender's own files are not supported; export glTF or OBJ"},
    {"kaydara fbx", "FBX is not supported; export glTF or OBJ"},
    {"; fbx", "FBX is not supported; export glTF or OBJ"},
    {"\x89png", "it is a PNG image, not a map"},
};

const Format *load_format_at(size_t number)
{
    return number < COUNT_OF(formats) ? &formats[number] : NULL;
}

const Format *load_format_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (strcmp(formats[i].name, name) == 0)
            return &formats[i];
    }
    return NULL;
}

static const Format *detect_format(Span file, bool is_text)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].is_text == is_text && formats[i].detect(file))
            return &formats[i];
    }
    return NULL;
}

static bool is_blank(Span text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!text_is_blank(text.bytes[i]) && text.bytes[i] != '\n')
            return false;
    }
    return true;
}

static bool refuse_unknown(carom_error *error)
{
    char titles[sizeof error->message / 2] = "";
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        size_t used = strlen(titles);
        (void)snprintf(titles + used, sizeof titles - used, "%s%s", i > 0 ? ", " : "", formats[i].title);
    }
    return error_set(error, "unknown format: it is not a %s or glTF file", titles);
}

/* Says what a file is that no format detects, as far as that can be told. */
static bool refuse(MapBuilder *builder, Span file)
{
    if (is_blank(file))
        return error_set(builder_error(builder), "the file is empty");
    for (size_t i = 0; i < COUNT_OF(foreign_files); i++) {
        if (span_starts(file, foreign_files[i].start))
            return error_set(builder_error(builder), "%s", foreign_files[i].cause);
    }
    return refuse_unknown(builder_error(builder));
}

static bool check_is_text(MapBuilder *builder, Span file)
{
    Text head;
    if (!text_decode((Span){file.bytes, file.length < HEAD_BYTES ? file.length : HEAD_BYTES}, &head))
        return error_no_memory(builder_error(builder));
    bool binary = memchr(head.span.bytes, 0, head.span.length) != NULL;
    text_free(&head);
    return !binary || refuse(builder, file);
}

static bool read_text(MapBuilder *builder, Span text, const Format *format)
{
    format = format ? format : detect_format(text, true);
    if (format)
        return format->read(builder, text);
    if (!is_blank(text) && map_text_first(text) == MAP_TEXT_END)
        return error_set(builder_error(builder), "it holds only comments: is it cut off?");
    return refuse(builder, text);
}

bool load_file(MapBuilder *builder, Span file, const Format *format)
{
    format = format ? format : detect_format(file, false);
    if (format && !format->is_text)
        return format->read(builder, file);
    if (!format && !check_is_text(builder, file))
        return false;
    Text text;
    if (!text_decode(file, &text))
        return error_no_memory(builder_error(builder));
    bool read = read_text(builder, text.span, format);
    text_free(&text);
    return read;
}
