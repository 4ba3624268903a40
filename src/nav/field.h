/* The field holds the sites: the places that may become nodes. A site is admitted if its region is inside the
 * level, or if an admitted one can walk to it.
 *
 * What is found about a site depends only on the world near it, never on the order in which sites are met. So
 * an update can take over what a former graph knew of those far from the change, and still give what a full
 * build would. */
#ifndef CAROM_NAV_FIELD_H
#define CAROM_NAV_FIELD_H

#include "nav/drafts.h"
#include "nav/survey.h"

typedef struct {
    Node node;
    uint32_t steps[WAYS]; /* the site of each plain walk, or NO_NODE */
    uint32_t next;        /* in its column */
    uint32_t former;      /* its node in the former graph, or NO_NODE */
    uint32_t number;      /* its node in the new one */
    uint8_t walks;        /* a bit for each way in which it has a walk, plain or not */
    uint8_t level;        /* a bit for each whose plain walk is known to hold both ways */
    bool flagged, admitted;
} Site;

/* A look for a site aside, from one height, and what it found. */
typedef struct {
    double z;
    uint32_t site, next;
} Trial;

typedef struct {
    Scout *scout;
    Survey *survey;
    Drafts *drafts; /* between sites, until the field is settled */
    Patch changed;  /* the columns whose walks must be proved again */
    ARRAY(Site) sites;
    ARRAY(Trial) trials;
    ARRAY(uint32_t) queue;                /* the admitted sites */
    uint32_t *first_sites, *first_trials; /* of each column */
    uint32_t *heirs;                      /* the site of each former node, or NO_NODE */
    bool failed;                          /* memory has run out */
} Field;

/* The first four members must be set, and the rest be zero. Admits the floors that are inside. */
void field_begin(Field *field);
void field_free(Field *field);

INLINE Site *field_site(const Field *field, uint32_t site)
{
    return &field->sites.items[site];
}

INLINE Square field_column(const Field *field, uint32_t site)
{
    return patch_column(field->survey->patch, field_site(field, site)->node.column);
}

INLINE Vec field_place(const Field *field, uint32_t site)
{
    return node_place(&field_site(field, site)->node, field_column(field, site),
                      field->scout->settings->spacing);
}

/* These give a site, or NO_NODE: on the floor of a span that has been measured, aside in a column at about a
 * height, and where a former node was. */
uint32_t field_floor(Field *field, Square column, uint32_t span);
uint32_t field_aside(Field *field, Square column, double z);
uint32_t field_heir(Field *field, uint32_t former);

/* The flags of a site's node, which are found when they are first asked for. */
uint8_t field_flags(Field *field, uint32_t number);

void field_admit(Field *field, uint32_t number);

/* Makes the graph's nodes and plain walks, and numbers the drafts' ends as nodes. `order` gets the site of
 * each node, and is the caller's to free. */
bool field_settle(Field *field, Graph *graph, uint32_t **order);

#endif
