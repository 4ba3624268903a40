/* Asks the same questions alone, on a pool, and from several threads at once, and demands the same bits. Half
 * of those threads share a world; the others each make their own around the one shared map. */
#include "world/batch.h"
#include "mover/depenetrate.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 600, PAIRS = 10000, THREADS = 4, SHAPES = 4, PIECES = 200, BLOCKS = 20 };

typedef struct {
    BatchHit hits[SHAPES][COUNT];
    double contents[COUNT], pairs[PAIRS];
    Vec freed[SHAPES][BLOCKS];
} Answers;

static carom_shape *map, *shapes[SHAPES];
static BatchLine lines[COUNT];
static BatchBox boxes[PAIRS + 1];
static Answers expected;

static void require(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "threads: %s\n", what);
        exit(1);
    }
}

static Vec random_vec(double low, double high)
{
    static uint64_t state = 1;
    double parts[3];
    for (int i = 0; i < 3; i++) {
        state = state * 48271 % 2147483647;
        parts[i] = low + (high - low) * (double)state / 2147483647;
    }
    return vec(parts[0], parts[1], parts[2]);
}

static void add_pieces(Model *model, Vec center)
{
    Plane planes[7];
    const uint32_t surfaces[7] = {0};
    for (int i = 0; i < 7; i++) {
        Vec normal = i < 6 ? vec_axis(i % 3, i < 3 ? 1 : -1) : vec_unit(random_vec(-1, 1));
        planes[i] = (Plane){normal, vec_dot(normal, center) + 24};
    }
    uint32_t first = (uint32_t)model->vertices.count;
    require(model_add_brush(model, planes, surfaces, 7, CAROM_SOLID) == POLYTOPE_MADE, "no brush");
    for (int i = 0; i < 3; i++)
        require(ARRAY_PUSH(model->vertices, vec_add(center, random_vec(-80, 80))), "no memory");
    require(ARRAY_PUSH(model->triangles, (Triangle){{first, first + 1, first + 2}, 0}), "no memory");
}

static void make_inputs(void)
{
    Model model = {0};
    for (int i = 0; i < PIECES; i++)
        add_pieces(&model, random_vec(-500, 500));
    require(ARRAY_PUSH(model.materials, (Material){0, CAROM_SOLID}) && model_finish(&model, UP_UNKNOWN),
            "no memory");
    map = shape_from_model(&model);
    shapes[1] = carom_shape_box(vec_all(-15), vec_all(15));
    shapes[2] = carom_shape_capsule(15, 56);
    shapes[3] = carom_shape_obb(vec_all(0), vec(30, 10, 5), quat_unit((Quat){1, 2, 3, 4}));
    for (int i = 0; i < COUNT; i++)
        lines[i] = (BatchLine){random_vec(-500, 500), random_vec(-500, 500)};
    for (int i = 0; i <= PAIRS; i++) {
        Vec axis = random_vec(-1, 1);
        boxes[i] =
            (BatchBox){random_vec(-90, 90), random_vec(1, 40), quat_unit((Quat){axis.x, axis.y, axis.z, 1})};
    }
}

static carom_world *make_world(void)
{
    carom_world *world = carom_world_create(&(carom_world_options){.tick_rate = 60, .skin = 0.125, .up = 2});
    require(world != NULL, "no world");
    for (int i = 0; i < BLOCKS; i++) {
        carom_shape *shape = i < 2 ? map : shapes[1 + i % 3];
        carom_body body =
            carom_body_create(world, i + 1, lines[i].from, i ? boxes[i].rotation : QUAT_IDENTITY,
                              i ? CAROM_STATIC : CAROM_STATIC | CAROM_TERRAIN);
        require(body != NO_BODY && carom_body_configure(world, body, shape, vec_all(1), CAROM_SOLID, 0),
                "no body");
    }
    return world;
}

static void ask(const carom_world *world, Threads *pool, Answers *answers)
{
    Query query;
    for (int i = 0; i < SHAPES; i++) {
        query_begin(&query, world, NO_BODY, shapes[i], CAROM_ALL, NULL);
        require(batch_trace(pool, &query, lines, answers->hits[i], COUNT) > 0, "no trace hits");
        for (int j = 0; j < BLOCKS; j++) {
            answers->freed[i][j] = lines[j].from;
            require(depenetrate(&query, DEPENETRATE_TRIES, &answers->freed[i][j]) == ESCAPE_FOUND,
                    "no way out");
        }
    }
    require(batch_overlap(pool, &query, boxes, answers->contents, COUNT) > 0, "no box overlaps");
    require(batch_intersect(pool, boxes, boxes + 1, answers->pairs, PAIRS) > 0, "no pair intersects");
}

static void *check(void *shared)
{
    carom_world *world = shared ? shared : make_world();
    Threads *pool = threads_create(3);
    Answers *answers = memory_zeroed(1, sizeof *answers);
    require(pool && answers, "no pool");
    ask(world, pool, answers);
    require(memcmp((const char *)answers, (const char *)&expected, sizeof expected) == 0, "the bits differ");
    memory_free(answers);
    threads_destroy(pool);
    if (!shared)
        carom_world_destroy(world);
    return NULL;
}

int main(void)
{
    make_inputs();
    carom_world *alone = make_world(), *shared = make_world();
    ask(alone, NULL, &expected);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        require(pthread_create(&threads[i], NULL, check, i % 2 ? shared : NULL) == 0, "no thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    carom_world_destroy(alone);
    carom_world_destroy(shared);
    puts("threads: the same bits alone, on pools and side by side");
    return 0;
}
