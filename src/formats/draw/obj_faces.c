#include "formats/draw/obj_faces.h"

#include "formats/io/number.h"

/* Takes a slash and the index after it. */
static Span take_index(Span *indices)
{
    size_t end = 1;
    if (indices->length == 0)
        return *indices;
    while (end < indices->length && indices->bytes[end] != '/')
        end++;
    Span index = {indices->bytes + 1, end - 1};
    *indices = (Span){indices->bytes + end, indices->length - end};
    return index;
}

/* Leaves the value as it is if the index is empty. False if it names nothing, or what was not numbers. */
static bool look_up(const ObjAttributes *attributes, Span index, Vec *value)
{
    double number;
    if (index.length == 0)
        return true;
    if (!span_number(index, &number) || number != floor(number))
        return false;
    double at = number < 0 ? (double)attributes->passed + number : number - 1;
    if (at < 0 || at >= (double)attributes->list.count || !vec_in_range(attributes->list.items[(size_t)at]))
        return false;
    *value = attributes->list.items[(size_t)at];
    return true;
}

/* In OBJ, v runs up from the bottom of the picture. */
bool obj_faces_corner(MapBuilder *builder, ObjFaces *faces, Vec position, Span indices, unsigned line)
{
    Vec uv = {0, 1, 0}, normal = {0};
    bool has_uv = look_up(&faces->uvs, take_index(&indices), &uv);
    bool has_normal = look_up(&faces->normals, take_index(&indices), &normal);
    if (!(has_uv && has_normal) && !faces->warned) {
        faces->warned = true;
        if (!builder_warn(builder, "line %u: skipped a %s that is missing or not numbers, and any more below",
                          line, has_uv ? "normal" : "texture coordinate"))
            return false;
    }
    DrawVertex corner = {.position = position, .normal = normal, .uv = {uv.x, 1 - uv.y}};
    return ARRAY_PUSH(faces->corners, corner) || error_no_memory(builder_error(builder));
}

/* The face is cut again by the numbers of its corners, since two corners may share a vertex. */
static bool cut(ObjFaces *faces)
{
    size_t count = faces->corners.count;
    if (!ARRAY_RESERVE(faces->positions, count) || !ARRAY_RESERVE(faces->numbers, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        faces->positions.items[i] = faces->corners.items[i].position;
        faces->numbers.items[i] = i;
    }
    return polygon_cut(&faces->polygons, faces->positions.items, faces->numbers.items, (uint32_t)count) !=
           POLYGON_NO_MEMORY;
}

bool obj_faces_draw(MapBuilder *builder, ObjFaces *faces)
{
    if (!cut(faces))
        return error_no_memory(builder_error(builder));
    DrawTarget target = {.model = BUILDER_WORLD, .surface = faces->material};
    const DrawVertex *corners = faces->corners.items;
    for (size_t i = 0; i < faces->polygons.triangles.count; i += 3) {
        const uint32_t *numbers = faces->polygons.triangles.items + i;
        DrawVertex triangle[] = {corners[numbers[0]], corners[numbers[1]], corners[numbers[2]]};
        if (!draw_triangle(builder, &target, triangle))
            return false;
    }
    return true;
}

void obj_faces_free(ObjFaces *faces)
{
    ARRAY_FREE(faces->uvs.list);
    ARRAY_FREE(faces->normals.list);
    ARRAY_FREE(faces->corners);
    ARRAY_FREE(faces->positions);
    ARRAY_FREE(faces->numbers);
    polygons_free(&faces->polygons);
}
