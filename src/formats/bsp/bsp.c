#include "formats/bsp/bsp.h"

#include "formats/bsp/quake1.h"
#include "formats/bsp/quake2.h"
#include "formats/bsp/quake3.h"

#define ANY_VERSION UINT32_MAX

typedef struct {
    const char *magic; /* four bytes */
    uint32_t version;  /* the number that follows them */
    BspVariant variant;
    const char *name; /* of the format if it has a reader, else of the games that use it */
    bool (*read)(Bsp *bsp);
    double skin; /* the gap that the game leaves before a surface */
    const char *game;
} Kind;

#define QUAKE_SKIN 0.03125
#define QUAKE3_SKIN 0.125

/* The first that matches counts. */
static const Kind kinds[] = {
    {"\x1d\0\0\0", ANY_VERSION, BSP_NARROW, "bsp29", quake1_read, QUAKE_SKIN, "quake"},
    {"\x1e\0\0\0", ANY_VERSION, BSP_HALF_LIFE, "bsp30", quake1_read, QUAKE_SKIN, "halflife"},
    {"BSP2", ANY_VERSION, BSP_WIDE, "bsp2", quake1_read, QUAKE_SKIN, "quake"},
    {"2PSB", ANY_VERSION, BSP_WIDE_INDICES, "2psb", quake1_read, QUAKE_SKIN, "quake"},
    {"IBSP", 38, BSP_NARROW, "ibsp38", quake2_read, QUAKE_SKIN, "quake2"},
    {"QBSP", 38, BSP_WIDE, "qbsp38", quake2_read, QUAKE_SKIN, "quake2"},
    {"IBSP", 46, BSP_WIDE, "ibsp46", quake3_read, QUAKE3_SKIN, "quake3"},
    {"IBSP", 47, .name = "Quake Live or Wolfenstein (IBSP 47)"},
    {"IBSP", ANY_VERSION, .name = "IBSP"},
    {"QBSP", ANY_VERSION, .name = "QBSP"},
    {"VBSP", ANY_VERSION, .name = "Source (VBSP)"},
    {"PSBV", ANY_VERSION, .name = "Source (VBSP, big-endian)"},
    {"RBSP", ANY_VERSION, .name = "Raven or SiN (RBSP)"},
    {"FBSP", ANY_VERSION, .name = "Qfusion (FBSP)"},
    {"rBSP", ANY_VERSION, .name = "Respawn (rBSP)"},
    {"FAKK", ANY_VERSION, .name = "Heavy Metal or Alice (FAKK)"},
    {"EF2!", ANY_VERSION, .name = "Elite Force II (EF2!)"},
    {"2015", ANY_VERSION, .name = "Medal of Honor (2015)"},
    {"EALA", ANY_VERSION, .name = "Medal of Honor (EALA)"},
    {" 46Q", ANY_VERSION, .name = "Quake 64"},
    {"\x1c\0\0\0", ANY_VERSION, .name = "pre-release Quake (version 28)"},
};

static uint32_t version_of(Span file)
{
    return file.length >= 8 ? bsp_u32((const uint8_t *)file.bytes + 4) : ANY_VERSION;
}

static const Kind *kind_of(Span file)
{
    for (const Kind *kind = kinds; file.length >= 4 && kind < kinds + COUNT_OF(kinds); kind++)
        if (memcmp(file.bytes, kind->magic, 4) == 0 &&
            (kind->version == ANY_VERSION || kind->version == version_of(file)))
            return kind;
    return NULL;
}

bool bsp_detect(Span file)
{
    return kind_of(file) != NULL;
}

bool bsp_read(MapBuilder *builder, Span file)
{
    carom_error *error = builder_error(builder);
    const Kind *kind = kind_of(file);
    if (!kind)
        return error_set(error, "it is not a BSP file");
    if (file.length < 8)
        return error_set(error, "the file is cut short inside its header");
    if (!kind->read && strcmp(kind->name, kind->magic) == 0)
        return error_set(error, "%s version %lu is not supported", kind->name,
                         (unsigned long)version_of(file));
    if (!kind->read)
        return error_set(error, "%s maps are not supported", kind->name);
    builder_describe(builder, kind->name, 'z', 32, kind->skin);
    builder_game(builder, kind->game);
    Bsp bsp = bsp_start(builder, file, kind->variant);
    return kind->read(&bsp);
}
