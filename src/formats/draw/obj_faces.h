/* Draws the faces of an OBJ file, with the texture coordinates and normals that their corners name. */
#ifndef CAROM_DRAW_OBJ_FACES_H
#define CAROM_DRAW_OBJ_FACES_H

#include "formats/draw/draw.h"
#include "formats/mesh/polygon.h"

/* The file's `vt` or `vn` statements. Negative indices count back from `passed`. */
typedef struct {
    ARRAY(Vec) list;
    size_t passed;
} ObjAttributes;

/* All zero is ready for use. */
typedef struct {
    ObjAttributes uvs, normals;
    Span material;
    bool warned;
    /* Of the face that is being read. */
    ARRAY(DrawVertex) corners;
    ARRAY(Vec) positions;
    ARRAY(uint32_t) numbers;
    Polygons polygons;
} ObjFaces;

/* Adds a corner to the face. `indices` is what follows its vertex number: nothing, /t, //n or /t/n. */
bool obj_faces_corner(MapBuilder *builder, ObjFaces *faces, Vec position, Span indices, unsigned line);

/* Draws the face, which has at least three corners. */
bool obj_faces_draw(MapBuilder *builder, ObjFaces *faces);

void obj_faces_free(ObjFaces *faces);

#endif
