/* In Quake 1 only the drawn faces have textures. A brush's side takes its name from those that lie in it. */
#ifndef CAROM_BSP_QUAKE1_FACES_H
#define CAROM_BSP_QUAKE1_FACES_H

#include "formats/bsp/cell.h"

typedef struct {
    Lump planes, textures, vertices, mappings, faces, edges, face_edges;
} FaceLumps;

typedef struct {
    Plane plane;
    size_t first_corner, corner_count;
    uint32_t surface;
    bool is_liquid;
} Face;

/* The named faces of one model. All zero is empty. */
typedef struct {
    ARRAY(Face) list;
    ARRAY(Vec) corners;
    ListBvh bvh;
} Faces;

/* The texture that a mapping names, which starts with its name. It is NULL if the file lacks it. */
bool faces_texture(Bsp *bsp, const Lump *textures, const uint8_t *mapping, const uint8_t **texture);

/* The corner at which an entry of `face_edges` starts. */
bool faces_corner(Bsp *bsp, const FaceLumps *lumps, uint32_t number, Vec *corner);

bool faces_read(Bsp *bsp, FaceLumps *lumps, uint32_t first, uint32_t count, Faces *faces);
void faces_free(Faces *faces);

/* Names a brush's sides after the faces that cover most of each. A side that shows no face takes the name of
 * the brush's largest face, since a box can still meet it at an edge. */
bool faces_name(Bsp *bsp, const Faces *faces, const BuilderBrush *brush, Bounds bounds, uint32_t *surfaces);

/* Forgets the faces that look into sky: they are never seen, and would give the sky's name to the solid
 * behind it. */
void faces_drop_behind_sky(Bsp *bsp, Faces *faces, const Cells *cells);

/* Splits the cells until no side shows two names. */
void faces_divide(Bsp *bsp, const Faces *faces, Cells *cells);

#endif
