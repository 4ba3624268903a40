#include "formats/bsp/quake1_faces.h"

#include "formats/bsp/winding.h"

/* Map units. Corners are stored in 32 bits and snapped by the compiler, so a face may overhang its side, or
 * its neighbour, by this much. */
#define OVERHANG 0.1
/* Map units, and the cosine of an angle. A BRUSHLIST's planes are rounded apart from those of the faces. */
#define SAME_OFFSET 0.02
#define SAME_DIRECTION 0.999999

enum { NAME_SIZE = 16, MAPPING_TEXTURE = 32 };

/* The part of a face that lies in one side of a brush. */
typedef struct {
    Winding winding;
    size_t side;
    uint32_t surface;
} Fragment;

/* The lump holds a count, as many offsets, and the textures. An offset of -1 stands for a missing one. */
bool faces_texture(Bsp *bsp, const Lump *textures, const uint8_t *mapping, const uint8_t **texture)
{
    *texture = NULL;
    if (textures->count < 4 || bsp_u32(textures->bytes) == 0)
        return true;
    Lump offsets = {.name = "texture", textures->bytes + 4, bsp_u32(textures->bytes), .record_size = 4};
    if (offsets.count > textures->count / 4 - 1)
        return bsp_fail(bsp, "the texture lump is too short for its %lu textures",
                        (unsigned long)offsets.count);
    const uint8_t *entry = bsp_record(bsp, &offsets, bsp_u32(mapping + MAPPING_TEXTURE));
    if (!entry || bsp_u32(entry) == UINT32_MAX)
        return entry != NULL;
    if ((uint64_t)bsp_u32(entry) + NAME_SIZE > textures->count)
        return bsp_fail(bsp, "a texture's offset is out of range");
    *texture = textures->bytes + bsp_u32(entry);
    return true;
}

static bool read_name(Bsp *bsp, const FaceLumps *lumps, uint32_t mapping_index, Face *face)
{
    const uint8_t *mapping = bsp_record(bsp, &lumps->mappings, mapping_index), *name;
    if (!mapping || !faces_texture(bsp, &lumps->textures, mapping, &name) || !name)
        return !bsp->failed;
    face->is_liquid = name[0] == '*' || name[0] == '!';
    return bsp_surface(bsp, name, NAME_SIZE, &face->surface);
}

/* A negative number names an edge that is walked backward. */
bool faces_corner(Bsp *bsp, const FaceLumps *lumps, uint32_t number, Vec *corner)
{
    bool backward = number > INT32_MAX;
    const uint8_t *edge = bsp_record(bsp, &lumps->edges, backward ? 0 - number : number);
    const uint8_t *vertex = edge ? bsp_record(bsp, &lumps->vertices, bsp_index(bsp, edge, backward)) : NULL;
    return vertex && bsp_point(bsp, vertex, corner);
}

static bool read_corners(Bsp *bsp, FaceLumps *lumps, uint32_t first, uint32_t count, Faces *faces)
{
    const uint8_t *numbers = bsp_claim(bsp, &lumps->face_edges, first, count);
    Bounds bounds = BOUNDS_EMPTY;
    for (size_t i = 0; numbers && i < count; i++) {
        Vec corner;
        if (!faces_corner(bsp, lumps, bsp_u32(numbers + 4 * i), &corner) ||
            !bsp_need(bsp, ARRAY_PUSH(faces->corners, corner)))
            return false;
        bounds = bounds_add(bounds, corner);
    }
    return list_bvh_add(bsp, &faces->bvh, bounds);
}

/* The record holds the plane and the side, a 32-bit first edge, then the edge count and the mapping. */
static bool read_face(Bsp *bsp, FaceLumps *lumps, const uint8_t *record, Faces *faces)
{
    const uint8_t *first_edge = record + 2 * bsp_index_size(bsp), *rest = first_edge + 4;
    Face face = {.first_corner = faces->corners.count, .corner_count = bsp_index(bsp, rest, 0)};
    if (!bsp_plane_at(bsp, &lumps->planes, bsp_index(bsp, record, 0), &face.plane) ||
        !read_name(bsp, lumps, bsp_index(bsp, rest, 1), &face))
        return false;
    if (bsp_index(bsp, record, 1) != 0)
        face.plane = plane_reversed(face.plane);
    return bsp_need(bsp, ARRAY_PUSH(faces->list, face)) &&
           read_corners(bsp, lumps, bsp_u32(first_edge), (uint32_t)face.corner_count, faces);
}

bool faces_read(Bsp *bsp, FaceLumps *lumps, uint32_t first, uint32_t count, Faces *faces)
{
    const uint8_t *records = bsp_claim(bsp, &lumps->faces, first, count);
    for (size_t i = 0; records && i < count; i++)
        if (!read_face(bsp, lumps, records + i * lumps->faces.record_size, faces))
            return false;
    return records != NULL;
}

void faces_free(Faces *faces)
{
    ARRAY_FREE(faces->list);
    ARRAY_FREE(faces->corners);
    list_bvh_free(&faces->bvh);
}

static bool is_in_sky(Bsp *bsp, const Cells *cells, Vec point)
{
    for (size_t i = 0; list_bvh_find(bsp, &cells->bvh, (Bounds){point, point}, &i); i++) {
        Cell cell = cells->list.items[i];
        bool inside = (cell.contents & CAROM_SKY) && bsp_spend(bsp, cell.solid->face_count);
        for (uint32_t side = 0; inside && side < cell.solid->face_count; side++)
            inside = plane_distance(cell.solid->faces[side], point) <= 0;
        if (inside)
            return true;
    }
    return false;
}

void faces_drop_behind_sky(Bsp *bsp, Faces *faces, const Cells *cells)
{
    for (size_t i = 0; i < faces->list.count; i++) {
        const Face *face = &faces->list.items[i];
        Vec ahead = vec_scale(face->plane.normal, OVERHANG);
        for (size_t corner = 0; corner < face->corner_count; corner++)
            ahead = vec_along(ahead, faces->corners.items[face->first_corner + corner],
                              1.0 / (double)face->corner_count);
        if (is_in_sky(bsp, cells, ahead))
            list_bvh_set(&faces->bvh, i, BOUNDS_EMPTY);
    }
}

/* Finds the side of the brush that is coplanar with the face, and clips the face to it by the other sides. */
static bool make_fragment(const Faces *faces, const Face *face, const BuilderBrush *brush, Fragment *fragment)
{
    const Plane *planes = brush->planes;
    size_t count = brush->count;
    /* A compiler may leave a pool's side lying on the wall that holds it. */
    if (face->is_liquid && (brush->contents & CAROM_SHOT))
        return false;
    for (fragment->side = 0; fragment->side < count; fragment->side++)
        if (fabs(planes[fragment->side].offset - face->plane.offset) <= SAME_OFFSET &&
            vec_dot(planes[fragment->side].normal, face->plane.normal) >= SAME_DIRECTION)
            break;
    if (fragment->side == count)
        return false;
    fragment->surface = face->surface;
    fragment->winding.count = 0;
    for (size_t i = 0; i < face->corner_count; i++)
        winding_add(&fragment->winding, faces->corners.items[face->first_corner + i]);
    for (size_t i = 0; i < count; i++)
        if (vec_dot(planes[i].normal, face->plane.normal) < SAME_DIRECTION)
            winding_cut(&fragment->winding, planes[i], NULL);
    return winding_is_wider(&fragment->winding, 2 * OVERHANG);
}

/* Gives the fragment of the first face at or after `at` that lies in a side of the brush, and advances `at`
 * past that face. */
static bool next_fragment(Bsp *bsp, const Faces *faces, const BuilderBrush *brush, Bounds bounds, size_t *at,
                          Fragment *fragment)
{
    while (list_bvh_find(bsp, &faces->bvh, bounds_grow(bounds, vec_all(OVERHANG)), at)) {
        const Face *face = &faces->list.items[(*at)++];
        if (bsp_spend(bsp, brush->count * (face->corner_count + 1)) &&
            make_fragment(faces, face, brush, fragment))
            return true;
    }
    return false;
}

bool faces_name(Bsp *bsp, const Faces *faces, const BuilderBrush *brush, Bounds bounds, uint32_t *surfaces)
{
    double areas[POLYTOPE_PLANE_LIMIT], largest = 0;
    uint32_t commonest = BUILDER_NO_SURFACE;
    Fragment fragment;
    memset(areas, 0, brush->count * sizeof *areas);
    for (size_t at = 0; next_fragment(bsp, faces, brush, bounds, &at, &fragment);) {
        double area = winding_area(&fragment.winding);
        if (area > areas[fragment.side]) {
            areas[fragment.side] = area;
            surfaces[fragment.side] = fragment.surface;
        }
        if (area > largest) {
            largest = area;
            commonest = fragment.surface;
        }
    }
    for (size_t side = 0; side < brush->count; side++)
        if (areas[side] == 0)
            surfaces[side] = commonest;
    return !bsp->failed;
}

/* Finds a separating plane of two coplanar polygons: one that is perpendicular to them, passes through an
 * edge of `own`, and has `other` on its far side. Faces run clockwise. */
static bool find_border(const Winding *own, const Winding *other, Vec normal, Plane *border)
{
    for (size_t i = 0; i < own->count; i++) {
        Vec from = own->points[i], along = vec_sub(own->points[(i + 1) % own->count], from);
        Vec outward = vec_unit(vec_cross(normal, along));
        *border = (Plane){outward, vec_dot(outward, from)};
        CellExtent near = points_extent(own->points, own->count, *border);
        CellExtent far = points_extent(other->points, other->count, *border);
        if (near.least < -OVERHANG && near.most <= OVERHANG && far.least >= -OVERHANG && far.most > OVERHANG)
            return true;
    }
    return false;
}

typedef ARRAY(Fragment) Fragments;

static bool fragments_conflict(Bsp *bsp, const Fragment *a, const Fragment *b, Vec normal, Plane *border)
{
    size_t corners = a->winding.count + b->winding.count;
    return a->surface != b->surface && bsp_spend(bsp, corners * corners) &&
           (find_border(&a->winding, &b->winding, normal, border) ||
            find_border(&b->winding, &a->winding, normal, border));
}

/* Finds a plane that separates two surface names on one side of the cell. `firsts` is scratch space for the
 * first fragment of each side. */
static bool find_conflict(Bsp *bsp, const Faces *faces, Cell cell, Fragments *firsts, Plane *border)
{
    BuilderBrush brush = cell_brush(cell);
    Bounds bounds = polytope_bounds(cell.solid);
    Fragment fragment;
    firsts->count = 0;
    for (size_t at = 0; next_fragment(bsp, faces, &brush, bounds, &at, &fragment);) {
        size_t i = 0;
        while (i < firsts->count && firsts->items[i].side != fragment.side)
            i++;
        if (i == firsts->count)
            bsp_need(bsp, ARRAY_PUSH(*firsts, fragment));
        else if (fragments_conflict(bsp, &firsts->items[i], &fragment, brush.planes[fragment.side].normal,
                                    border))
            return true;
    }
    return false;
}

void faces_divide(Bsp *bsp, const Faces *faces, Cells *cells)
{
    Fragments firsts = {0};
    for (size_t i = 0; i < cells->list.count; i++) {
        Cell cell = cells->list.items[i];
        Plane border;
        if (!cell.solid || !find_conflict(bsp, faces, cell, &firsts, &border))
            continue;
        CellExtent extent = cell_extent(cell.solid, border);
        if (extent.least > -OVERHANG / 2 || extent.most < OVERHANG / 2)
            continue;
        Polytope *front, *back;
        cells->list.items[i].solid = NULL;
        list_bvh_set(&cells->bvh, i, BOUNDS_EMPTY);
        cell_split(bsp, cell.solid, border, &front, &back);
        cells_add(bsp, cells, front, cell.contents);
        cells_add(bsp, cells, back, cell.contents);
    }
    ARRAY_FREE(firsts);
}
