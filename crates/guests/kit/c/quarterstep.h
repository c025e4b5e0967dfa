/* Quarterstep's interface for a mechanic in a shared library. It is C99 and C++11, and there is
 * nothing to link. Units are metres and seconds, +Y is up and -Z is forward.
 *
 *     static float gravity;
 *     static void init(void *state, qsm_context *cx) { ... }
 *     static void step(void *state, qsm_context *cx) { ... }
 *
 *     QSM_MECHANIC(it) {
 *         it->state_size = sizeof(State);
 *         it->init = init;
 *         it->step = step;
 *         qsm_number(it, "gravity", &gravity, 20, 0, 60, "m/s^2", "More makes a shorter jump.");
 *     }
 *
 * All that changes from tick to tick must be in the state. Its bytes are copied between processes,
 * so it can hold no pointer unless you give `save` and `load`. Call these functions only on the
 * thread that called you. Any text may be NULL for none.
 *
 * A library that is built with one version of this header runs in every later Quarterstep: a struct
 * that begins with `size` only ever grows at its end, and the others never change.
 */
#ifndef QUARTERSTEP_H
#define QUARTERSTEP_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define QSM_VERSION 1

#ifdef __cplusplus
#define QSM_LINKAGE extern "C"
#define QSM_NOEXCEPT noexcept
#else
#define QSM_LINKAGE
#define QSM_NOEXCEPT
#endif

#ifdef _WIN32
#define QSM_EXPORT QSM_LINKAGE __declspec(dllexport)
#else
#define QSM_EXPORT QSM_LINKAGE __attribute__((visibility("default")))
#endif

/* ---- Values ---- */

typedef struct qsm_vec3 {
    float x, y, z;
} qsm_vec3;

typedef struct qsm_quat {
    float x, y, z, w;
} qsm_quat;

/* Where a query met the level. */
typedef struct qsm_hit {
    float distance; /* For an overlap it is the gap, which is negative. */
    qsm_vec3 point;
    qsm_vec3 normal;      /* Of the contact. On an edge it is no face's. */
    qsm_vec3 face_normal; /* Of the triangle. */
    qsm_vec3 velocity;    /* Of the surface, which is zero unless it moves. */
    uint32_t index;       /* Which direction of a fan it was, from 0. */
} qsm_hit;

/* An upright capsule. Its position is that of its feet. */
typedef struct qsm_body {
    float radius;
    float height;
    qsm_vec3 up;
    float max_slope; /* The steepest floor, in degrees. */
} qsm_body;

/* The normal of each kind of surface that stopped a slide, or zero. */
typedef struct qsm_touched {
    qsm_vec3 floor, wall, ceiling;
} qsm_touched;

enum { QSM_WHITE, QSM_GREY, QSM_DARK, QSM_BLUE, QSM_GREEN, QSM_YELLOW, QSM_ORANGE, QSM_RED, QSM_PINK };

/* ---- What Quarterstep hands you ---- */

typedef struct qsm_api qsm_api;

/* One call of `init`, `step`, `record` or `draw`. */
typedef struct qsm_context {
    uint32_t size;
    float dt;          /* The tick's length. */
    double time;       /* The time at its end. */
    qsm_vec3 start;    /* The scene's `setup.position`. */
    int32_t line;      /* Of the call that is being made; the macros below set it, and `file`. */
    const char *file;
    const char *layer; /* Set it to draw on a layer of your own, and back to NULL after. */
    const qsm_api *api;
    void *host;
} qsm_context;

typedef void (*qsm_function)(void *state, qsm_context *cx);

/* What you fill in. Only `state_size`, `init` and `step` are needed. */
typedef struct qsm_description {
    uint32_t size;
    uint32_t state_version; /* Raise it when the state's layout changes, to refuse older saved states. */
    size_t state_size;
    const char *title;

    qsm_function init;   /* Makes the state at tick 0, in a block of zeros. */
    qsm_function step;   /* Advances it by one tick. */
    qsm_function record; /* Writes the channels that follow from the state, at tick 0 too. */
    qsm_function draw;   /* Draws the actor, only for the tick in view. */

    /* For a state that owns memory. `save` gives its contents to qsm_keep, `load` makes a state from
     * those bytes in a block of zeros, and `destroy` frees one. */
    qsm_function save;
    void (*load)(void *state, const void *bytes, size_t count);
    void (*destroy)(void *state);

    const char *jumps_when; /* A condition under which `position` jumps on purpose. */
    float solid;            /* If above 0, look for tunnelling at this height above `position`. */
    bool walks;             /* A hunt may start it on any floor. */

    void (*guard)(qsm_function function, void *state, qsm_context *cx);
    const qsm_api *api;
    void *host;
} qsm_description;

/* ---- The table of functions. Use the wrappers below it. ---- */

enum {
    QSM_FIELD_NUMBER, QSM_FIELD_WHOLE, QSM_FIELD_SWITCH, QSM_FIELD_VECTOR, QSM_FIELD_CHOICE,
    QSM_FIELD_PLACE, QSM_FIELD_BUTTON, QSM_FIELD_AXIS, QSM_FIELD_STICK, QSM_FIELD_STICK3,
    QSM_FIELD_LAYER, QSM_FIELD_FINDING
};
enum { QSM_VALUE_NUMBER, QSM_VALUE_VECTOR, QSM_VALUE_POSITION, QSM_VALUE_WORD };
enum { QSM_NOTE_PUSH, QSM_NOTE_POP, QSM_NOTE_SUMMARY, QSM_NOTE_PRINT };
enum {
    QSM_SHAPE_POINT, QSM_SHAPE_LINE, QSM_SHAPE_ARROW, QSM_SHAPE_SPHERE, QSM_SHAPE_CAPSULE,
    QSM_SHAPE_POLYGON, QSM_SHAPE_LABEL, QSM_SHAPE_LIMB, QSM_SHAPE_BLOCK
};

typedef struct qsm_field {
    uint32_t size;
    int32_t kind;
    const char *name;
    void *variable;
    qsm_vec3 initial;
    float least, greatest;
    const char *unit;
    const char *words;
    const char *doc;
} qsm_field;

typedef struct qsm_shape {
    uint32_t size;
    int32_t kind;
    const qsm_vec3 *points;
    uint32_t count;
    float radius;
    qsm_quat rotation;
    int32_t color;
    const char *text;
} qsm_shape;

struct qsm_api {
    uint32_t size;
    void (*declare)(qsm_description *, const qsm_field *);
    bool (*cast)(qsm_context *, qsm_vec3, qsm_vec3, float, qsm_vec3, float, qsm_hit *);
    uint32_t (*fan)(qsm_context *, qsm_vec3, float, const qsm_vec3 *, uint32_t, float, qsm_hit *);
    uint32_t (*overlap)(qsm_context *, qsm_vec3, qsm_vec3, float, qsm_hit *, uint32_t);
    bool (*closest)(qsm_context *, qsm_vec3, float, qsm_hit *);
    void (*slide)(qsm_context *, const qsm_body *, qsm_vec3 *, qsm_vec3 *, qsm_touched *);
    bool (*snap)(qsm_context *, const qsm_body *, qsm_vec3 *, float, qsm_hit *);
    float (*random)(qsm_context *);
    void (*channel)(qsm_context *, int32_t, const char *, qsm_vec3, const char *);
    void (*finding)(qsm_context *, const char *, const char *, const char *);
    void (*value)(qsm_context *, int32_t, const char *, qsm_vec3, const char *);
    void (*note)(qsm_context *, int32_t, const char *, int32_t);
    void (*shape)(qsm_context *, const qsm_shape *);
    void (*mannequin)(qsm_context *, qsm_vec3, qsm_vec3, qsm_vec3, const char *, float, float);
    void (*camera)(qsm_context *, qsm_vec3, qsm_vec3, qsm_vec3, float);
    void (*map)(qsm_context *, const char *, const float *, uint32_t, uint32_t, const char *);
    void (*keep)(qsm_context *, const void *, size_t);
};

static inline qsm_vec3 qsm_v3(float x, float y, float z) {
    qsm_vec3 v = {x, y, z};
    return v;
}

/* ---- Declaring ----
 *
 * Each variable must be static. Quarterstep sets it before every call. A dot in a name makes a
 * group, as in "air.drag". */

/* Begins the function that describes the mechanic. Write it once, in one file. An exception that
 * escapes your code stops at the guard, which lets the runtime print what it was. */
#define QSM_MECHANIC(it)                                                                          \
    static void qsm_describe_(qsm_description *it);                                               \
    static void qsm_guard_(qsm_function function, void *state, qsm_context *cx) QSM_NOEXCEPT {    \
        function(state, cx);                                                                      \
    }                                                                                             \
    QSM_EXPORT uint32_t quarterstep_version(void);                                                \
    QSM_EXPORT void quarterstep_describe(qsm_description *description);                           \
    uint32_t quarterstep_version(void) { return QSM_VERSION; }                                    \
    void quarterstep_describe(qsm_description *description) {                                     \
        description->guard = qsm_guard_;                                                          \
        qsm_describe_(description);                                                               \
    }                                                                                             \
    static void qsm_describe_(qsm_description *it)

static inline void qsm_declare_(qsm_description *it, int32_t kind, const char *name, void *variable,
                                qsm_vec3 initial, float least, float greatest, const char *unit,
                                const char *words, const char *doc) {
    qsm_field field = {sizeof(qsm_field), kind, name, variable, initial, least, greatest, unit, words, doc};
    it->api->declare(it, &field);
}

/* Parameters. */
static inline void qsm_number(qsm_description *it, const char *name, float *variable, float initial,
                              float least, float greatest, const char *unit, const char *doc) {
    qsm_declare_(it, QSM_FIELD_NUMBER, name, variable, qsm_v3(initial, 0, 0), least, greatest, unit, NULL, doc);
}
static inline void qsm_whole(qsm_description *it, const char *name, int *variable, int initial,
                             int least, int greatest, const char *doc) {
    qsm_declare_(it, QSM_FIELD_WHOLE, name, variable, qsm_v3((float)initial, 0, 0), (float)least, (float)greatest, NULL, NULL, doc);
}
static inline void qsm_switch(qsm_description *it, const char *name, bool *variable, bool initial, const char *doc) {
    qsm_declare_(it, QSM_FIELD_SWITCH, name, variable, qsm_v3(initial ? 1.0f : 0.0f, 0, 0), 0, 0, NULL, NULL, doc);
}
static inline void qsm_vector(qsm_description *it, const char *name, qsm_vec3 *variable, qsm_vec3 initial,
                              float least, float greatest, const char *unit, const char *doc) {
    qsm_declare_(it, QSM_FIELD_VECTOR, name, variable, initial, least, greatest, unit, NULL, doc);
}
/* `choices` has spaces between them, as in "slide bounce". The variable is an index into them. */
static inline void qsm_choice(qsm_description *it, const char *name, int *variable, int initial,
                              const char *choices, const char *doc) {
    qsm_declare_(it, QSM_FIELD_CHOICE, name, variable, qsm_v3((float)initial, 0, 0), 0, 0, NULL, choices, doc);
}

/* A place in the scene's [setup], with a handle to drag. */
static inline void qsm_place(qsm_description *it, const char *name, qsm_vec3 *variable, qsm_vec3 initial, const char *doc) {
    qsm_declare_(it, QSM_FIELD_PLACE, name, variable, initial, 0, 0, "m", NULL, doc);
}

/* Inputs. `keys` is a button's key, or two for each axis, as in "A D S W". NULL takes free ones. */
static inline void qsm_button(qsm_description *it, const char *name, bool *variable, const char *keys, const char *doc) {
    qsm_declare_(it, QSM_FIELD_BUTTON, name, variable, qsm_v3(0, 0, 0), 0, 0, NULL, keys, doc);
}
static inline void qsm_axis(qsm_description *it, const char *name, float *variable, const char *keys, const char *doc) {
    qsm_declare_(it, QSM_FIELD_AXIS, name, variable, qsm_v3(0, 0, 0), 0, 0, NULL, keys, doc);
}
/* x is to the right and y is forward. A stick of three has up in z. */
static inline void qsm_stick(qsm_description *it, const char *name, qsm_vec3 *variable, const char *keys, const char *doc) {
    qsm_declare_(it, QSM_FIELD_STICK, name, variable, qsm_v3(0, 0, 0), 0, 0, NULL, keys, doc);
}
static inline void qsm_stick3(qsm_description *it, const char *name, qsm_vec3 *variable, const char *keys, const char *doc) {
    qsm_declare_(it, QSM_FIELD_STICK3, name, variable, qsm_v3(0, 0, 0), 0, 0, NULL, keys, doc);
}

/* A layer for `cx->layer`, and a kind of finding for qsm_finding. */
static inline void qsm_layer(qsm_description *it, const char *name, const char *title, int color, const char *doc) {
    qsm_declare_(it, QSM_FIELD_LAYER, name, NULL, qsm_v3((float)color, 0, 0), 0, 0, NULL, title, doc);
}
static inline void qsm_finding_kind(qsm_description *it, const char *name) {
    qsm_declare_(it, QSM_FIELD_FINDING, name, NULL, qsm_v3(0, 0, 0), 0, 0, NULL, NULL, NULL);
}

/* ---- Queries ----
 *
 * Each is a step of the tick. A direction need not be a unit vector, and `hit` may be NULL. */

static inline bool qsm_ray(qsm_context *cx, qsm_vec3 origin, qsm_vec3 direction, float length, qsm_hit *hit) {
    return cx->api->cast(cx, origin, origin, 0, direction, length, hit);
}
static inline bool qsm_sweep_sphere(qsm_context *cx, qsm_vec3 center, float radius, qsm_vec3 direction,
                                    float length, qsm_hit *hit) {
    return cx->api->cast(cx, center, center, radius, direction, length, hit);
}
static inline bool qsm_sweep_capsule(qsm_context *cx, qsm_vec3 a, qsm_vec3 b, float radius,
                                     qsm_vec3 direction, float length, qsm_hit *hit) {
    return cx->api->cast(cx, a, b, radius, direction, length, hit);
}
/* Sweeps a sphere along `count` directions, which are spread evenly if `directions` is NULL. Returns
 * how many hit. `hits` needs room for `count`. */
static inline uint32_t qsm_fan(qsm_context *cx, qsm_vec3 center, float radius, const qsm_vec3 *directions,
                               uint32_t count, float length, qsm_hit *hits) {
    return cx->api->fan(cx, center, radius, directions, count, length, hits);
}
/* Gives up to `room` contacts of a capsule, deepest first, and returns how many it gave. */
static inline uint32_t qsm_overlap(qsm_context *cx, qsm_vec3 a, qsm_vec3 b, float radius, qsm_hit *hits, uint32_t room) {
    return cx->api->overlap(cx, a, b, radius, hits, room);
}
static inline bool qsm_closest(qsm_context *cx, qsm_vec3 point, float range, qsm_hit *hit) {
    return cx->api->closest(cx, point, range, hit);
}
/* Moves a body at its velocity for one tick, along whatever it meets, and takes out of the velocity
 * what goes into a surface. A NULL body is a person's. */
static inline qsm_touched qsm_slide(qsm_context *cx, const qsm_body *body, qsm_vec3 *position, qsm_vec3 *velocity) {
    qsm_touched touched = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    cx->api->slide(cx, body, position, velocity, &touched);
    return touched;
}
/* Puts a body on a floor within `depth` below it. Returns whether there is one. */
static inline bool qsm_snap(qsm_context *cx, const qsm_body *body, qsm_vec3 *position, float depth, qsm_hit *hit) {
    return cx->api->snap(cx, body, position, depth, hit);
}
/* From 0 up to but not including 1. It follows the scene's seed, and needs no state. */
static inline float qsm_random(qsm_context *cx) { return cx->api->random(cx); }

/* ---- Channels and findings ---- */

static inline void qsm_channel(qsm_context *cx, const char *name, float number, const char *unit) {
    cx->api->channel(cx, QSM_VALUE_NUMBER, name, qsm_v3(number, 0, 0), unit);
}
static inline void qsm_channel_vector(qsm_context *cx, const char *name, qsm_vec3 vector, const char *unit) {
    cx->api->channel(cx, QSM_VALUE_VECTOR, name, vector, unit);
}
/* The one named "position" leaves the trail, and the detectors watch it. */
static inline void qsm_channel_position(qsm_context *cx, const char *name, qsm_vec3 position) {
    cx->api->channel(cx, QSM_VALUE_POSITION, name, position, NULL);
}
static inline void qsm_channel_state(qsm_context *cx, const char *name, const char *state) {
    cx->api->channel(cx, QSM_VALUE_WORD, name, qsm_v3(0, 0, 0), state);
}
static inline void qsm_finding(qsm_context *cx, const char *kind, const char *message, const char *channel) {
    cx->api->finding(cx, kind, message, channel);
}

/* ---- Steps and shapes ----
 *
 * They are collected only for the tick in view. Values and shapes go to the innermost stage. */

static inline void qsm_push(qsm_context *cx, const char *label) { cx->api->note(cx, QSM_NOTE_PUSH, label, 0); }
static inline void qsm_pop(qsm_context *cx) { cx->api->note(cx, QSM_NOTE_POP, NULL, 0); }
static inline void qsm_summary(qsm_context *cx, const char *text, int color) {
    cx->api->note(cx, QSM_NOTE_SUMMARY, text, color);
}
static inline void qsm_value(qsm_context *cx, const char *name, float number, const char *unit) {
    cx->api->value(cx, QSM_VALUE_NUMBER, name, qsm_v3(number, 0, 0), unit);
}
static inline void qsm_value_vector(qsm_context *cx, const char *name, qsm_vec3 vector) {
    cx->api->value(cx, QSM_VALUE_VECTOR, name, vector, NULL);
}
/* Like printf, but the text becomes a step. */
#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
static inline void qsm_print(qsm_context *cx, const char *format, ...) {
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cx->api->note(cx, QSM_NOTE_PRINT, text, 0);
}

static inline void qsm_shape_(qsm_context *cx, int32_t kind, qsm_vec3 a, qsm_vec3 b, float radius,
                              const char *text, int color) {
    qsm_vec3 points[2] = {a, b};
    qsm_shape shape = {sizeof(qsm_shape), kind, points, 2, radius, {0, 0, 0, 1}, color, text};
    cx->api->shape(cx, &shape);
}
static inline void qsm_point(qsm_context *cx, qsm_vec3 at, int color) {
    qsm_shape_(cx, QSM_SHAPE_POINT, at, at, 0, NULL, color);
}
static inline void qsm_line(qsm_context *cx, qsm_vec3 from, qsm_vec3 to, int color) {
    qsm_shape_(cx, QSM_SHAPE_LINE, from, to, 0, NULL, color);
}
static inline void qsm_arrow(qsm_context *cx, qsm_vec3 from, qsm_vec3 along, int color) {
    qsm_shape_(cx, QSM_SHAPE_ARROW, from, along, 0, NULL, color);
}
static inline void qsm_sphere(qsm_context *cx, qsm_vec3 center, float radius, int color) {
    qsm_shape_(cx, QSM_SHAPE_SPHERE, center, center, radius, NULL, color);
}
static inline void qsm_capsule(qsm_context *cx, qsm_vec3 a, qsm_vec3 b, float radius, int color) {
    qsm_shape_(cx, QSM_SHAPE_CAPSULE, a, b, radius, NULL, color);
}
static inline void qsm_label(qsm_context *cx, qsm_vec3 at, const char *text, int color) {
    qsm_shape_(cx, QSM_SHAPE_LABEL, at, at, 0, text, color);
}
static inline void qsm_polygon(qsm_context *cx, const qsm_vec3 *corners, uint32_t count, int color) {
    qsm_shape shape = {sizeof(qsm_shape), QSM_SHAPE_POLYGON, corners, count, 0, {0, 0, 0, 1}, color, NULL};
    cx->api->shape(cx, &shape);
}
/* These two are lit solids. Drawn in `draw`, they are the actor, which ghosts show too. */
static inline void qsm_limb(qsm_context *cx, qsm_vec3 a, qsm_vec3 b, float radius, int color) {
    qsm_shape_(cx, QSM_SHAPE_LIMB, a, b, radius, NULL, color);
}
static inline void qsm_block(qsm_context *cx, qsm_vec3 center, qsm_vec3 size, qsm_quat rotation, int color) {
    qsm_vec3 points[2] = {center, size};
    qsm_shape shape = {sizeof(qsm_shape), QSM_SHAPE_BLOCK, points, 2, 0, rotation, color, NULL};
    cx->api->shape(cx, &shape);
}
/* `motion` is "run", "idle", "fall", "launch", "land", "wave" or "float". `speed` blends "run" from
 * standing to sprinting, and `phase` is how many times the motion has played. */
static inline void qsm_mannequin(qsm_context *cx, qsm_vec3 feet, qsm_vec3 forward, qsm_vec3 up,
                                 const char *motion, float speed, float phase) {
    cx->api->mannequin(cx, feet, forward, up, motion, speed, phase);
}
/* The game's own camera, which the viewport can look through. */
static inline void qsm_camera(qsm_context *cx, qsm_vec3 position, qsm_vec3 target, qsm_vec3 up, float degrees) {
    cx->api->camera(cx, position, target, up, degrees);
}
/* A 2D map of `columns` times `rows` numbers, row by row from the top left. */
static inline void qsm_map(qsm_context *cx, const char *title, const float *values, uint32_t columns,
                           uint32_t rows, const char *unit) {
    cx->api->map(cx, title, values, columns, rows, unit);
}

/* In `save`: adds bytes to those that `load` will be given. */
static inline void qsm_keep(qsm_context *cx, const void *bytes, size_t count) { cx->api->keep(cx, bytes, count); }

/* ---- Each call tells Quarterstep its line, which the code pane then shows. ---- */

static inline qsm_context *qsm_at_(qsm_context *cx, const char *file, int32_t line) {
    cx->file = file;
    cx->line = line;
    return cx;
}
#define QSM_HERE(cx) qsm_at_(cx, __FILE__, __LINE__)
#define qsm_ray(cx, ...) qsm_ray(QSM_HERE(cx), __VA_ARGS__)
#define qsm_sweep_sphere(cx, ...) qsm_sweep_sphere(QSM_HERE(cx), __VA_ARGS__)
#define qsm_sweep_capsule(cx, ...) qsm_sweep_capsule(QSM_HERE(cx), __VA_ARGS__)
#define qsm_fan(cx, ...) qsm_fan(QSM_HERE(cx), __VA_ARGS__)
#define qsm_overlap(cx, ...) qsm_overlap(QSM_HERE(cx), __VA_ARGS__)
#define qsm_closest(cx, ...) qsm_closest(QSM_HERE(cx), __VA_ARGS__)
#define qsm_slide(cx, ...) qsm_slide(QSM_HERE(cx), __VA_ARGS__)
#define qsm_snap(cx, ...) qsm_snap(QSM_HERE(cx), __VA_ARGS__)
#define qsm_channel(cx, ...) qsm_channel(QSM_HERE(cx), __VA_ARGS__)
#define qsm_channel_vector(cx, ...) qsm_channel_vector(QSM_HERE(cx), __VA_ARGS__)
#define qsm_channel_position(cx, ...) qsm_channel_position(QSM_HERE(cx), __VA_ARGS__)
#define qsm_channel_state(cx, ...) qsm_channel_state(QSM_HERE(cx), __VA_ARGS__)
#define qsm_finding(cx, ...) qsm_finding(QSM_HERE(cx), __VA_ARGS__)
#define qsm_push(cx, ...) qsm_push(QSM_HERE(cx), __VA_ARGS__)
#define qsm_summary(cx, ...) qsm_summary(QSM_HERE(cx), __VA_ARGS__)
#define qsm_value(cx, ...) qsm_value(QSM_HERE(cx), __VA_ARGS__)
#define qsm_value_vector(cx, ...) qsm_value_vector(QSM_HERE(cx), __VA_ARGS__)
#define qsm_print(cx, ...) qsm_print(QSM_HERE(cx), __VA_ARGS__)
#define qsm_point(cx, ...) qsm_point(QSM_HERE(cx), __VA_ARGS__)
#define qsm_line(cx, ...) qsm_line(QSM_HERE(cx), __VA_ARGS__)
#define qsm_arrow(cx, ...) qsm_arrow(QSM_HERE(cx), __VA_ARGS__)
#define qsm_sphere(cx, ...) qsm_sphere(QSM_HERE(cx), __VA_ARGS__)
#define qsm_capsule(cx, ...) qsm_capsule(QSM_HERE(cx), __VA_ARGS__)
#define qsm_label(cx, ...) qsm_label(QSM_HERE(cx), __VA_ARGS__)
#define qsm_polygon(cx, ...) qsm_polygon(QSM_HERE(cx), __VA_ARGS__)
#define qsm_limb(cx, ...) qsm_limb(QSM_HERE(cx), __VA_ARGS__)
#define qsm_block(cx, ...) qsm_block(QSM_HERE(cx), __VA_ARGS__)
#define qsm_mannequin(cx, ...) qsm_mannequin(QSM_HERE(cx), __VA_ARGS__)
#define qsm_camera(cx, ...) qsm_camera(QSM_HERE(cx), __VA_ARGS__)
#define qsm_map(cx, ...) qsm_map(QSM_HERE(cx), __VA_ARGS__)

#endif
