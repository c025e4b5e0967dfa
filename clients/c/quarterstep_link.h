/* Quarterstep client: records a game to a file, or streams it to the app. It is C99 and C++11.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 *     #define QS_IMPLEMENTATION        in one source file only
 *     #include "quarterstep_link.h"
 *
 *     qs_record("run.qrec");           once; or qs_connect(), for the live link
 *     qs_frame(seconds);               at the start of each frame
 *     qs_position(x, y, z);
 *
 * Any thread may make any call at any time. A call that has nowhere to go does nothing, and only
 * qs_record, qs_save, qs_flush and qs_close ever wait for a disk or a socket. Text is UTF-8, is
 * copied, and may be NULL. A name is cut at 255 bytes, and other text at 4,000.
 *
 * Define QS_DISABLED in a shipping build: every call then compiles to nothing, and its arguments
 * are not evaluated. Define QS_API to share one copy of the client between DLLs.
 */
#ifndef QUARTERSTEP_LINK_H
#define QUARTERSTEP_LINK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef QS_API
#define QS_API
#endif

/* Names that start with qsi_ or QSI_ are internal, and may change. */
#ifdef QS_DISABLED
#define QSI_INLINE
#else
#define QSI_INLINE static inline
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Where the frames go. Any of the first three can be on together. ---- */

/* Writes to a file, in place of any earlier one. False if it cannot be made. */
QS_API bool qs_record(const char *path);
/* Streams to the app whenever it listens. False if QUARTERSTEP_PORT is set but is not a port. */
QS_API bool qs_connect(void);
/* Keeps the last seconds in memory, as far as the buffer holds them. */
QS_API bool qs_keep_last(double seconds);
/* Writes what is kept, and the frame so far. False if nothing is being kept, or on an error. */
QS_API bool qs_save(const char *path);
/* Waits until the file has every finished frame. False if a write has failed. */
QS_API bool qs_flush(void);
/* Finishes the last frame, stops, and forgets the sliders and meshes. False if a write failed. */
QS_API bool qs_close(void);
/* The size of each buffer that is made after this: 64 MB, unless you choose from 4 KB to 1 GB. */
QS_API void qs_buffer(size_t bytes);
/* Whether this frame goes anywhere. Test it before work that is only for Quarterstep. */
QSI_INLINE bool qs_listening(void);
/* How many frames were lost, in whole or in part, since the client was opened. */
QS_API uint64_t qs_dropped(void);

/* ---- The game. Say these before the first frame or level; they outlast qs_close. ---- */

enum { QS_GLTF, QS_UNREAL, QS_UNITY };
enum { QS_X = 1, QS_Y, QS_Z };

QS_API void qs_title(const char *title);
/* QS_GLTF is the default: metres, Y up and -Z forward. */
QS_API void qs_axes(int engine);
/* The game's axes that become glTF's X, Y and Z, the axis that an unturned actor faces along, and
 * the metres in a unit. Unreal's are QS_X, QS_Z, QS_Y, QS_X, 0.01. False if they make no sense. */
QS_API bool qs_custom_axes(int x, int y, int z, int forward, double metres);

/* ---- Things that are said once, after opening ---- */

/* Three floats for each point, and three indices for each triangle, whose front is the side that
 * (b - a) x (c - a) points to. Gives an id, or 0 if the mesh is broken or too large. */
QS_API uint32_t qs_mesh(const float *points, size_t point_count, const uint32_t *triangles,
                        size_t triangle_count);
/* Adds a mesh to the level. A placement is NULL, or twelve numbers: where the mesh's X, Y and Z
 * axes go, and then its origin. */
QS_API void qs_level(uint32_t mesh, const char *object, const double *placement);
/* The unit of every actor's channel of that name, such as "m/s". */
QS_API void qs_unit(const char *channel, const char *unit);

/* ---- Frames and sliders ---- */

/* Finishes the frame before, with any stages that are still open, and starts one at this time. */
QS_API void qs_frame(double seconds);

enum { QS_NUMBER, QS_WHOLE, QS_SWITCH };

/* Each gives `initial` until the app moves the slider. A value changes only in qs_frame. */
QSI_INLINE float qs_tune(const char *key, double initial, double least, double greatest);
QSI_INLINE int qs_tune_int(const char *key, int initial, int least, int greatest);
QSI_INLINE bool qs_tune_bool(const char *key, bool initial);
/* The same for any kind, with a sentence for the slider's tooltip. */
QS_API double qs_slider(const char *key, const char *doc, int kind, double initial, double least,
                        double greatest);

/* ---- Actors and their channels ---- */

/* Whose this thread's calls are, until it names another. */
QSI_INLINE void qs_actor(const char *name);
QSI_INLINE void qs_position(double x, double y, double z);
/* A quaternion. */
QSI_INLINE void qs_rotation(double x, double y, double z, double w);
/* Tells the detectors that the actor's jump on this frame is on purpose. */
QSI_INLINE void qs_teleported(void);
QSI_INLINE void qs_number(const char *name, double value);
QSI_INLINE void qs_vector(const char *name, double x, double y, double z);
/* A position other than the actor's own, such as its target's. */
QSI_INLINE void qs_place(const char *name, double x, double y, double z);
QSI_INLINE void qs_state(const char *name, const char *state);

/* ---- Steps: how the frame was worked out ---- */

enum { QS_USUAL, QS_WHITE, QS_GREY, QS_DARK, QS_BLUE, QS_GREEN, QS_YELLOW, QS_ORANGE, QS_RED, QS_PINK };
enum { QS_NOTE, QS_WARNING, QS_ERROR };

typedef struct qs_hit {
    const char *object;
    double point[3];
    double normal[3];
} qs_hit;

/* Opens a stage, which holds this thread's steps, values and shapes up to its qs_pop. */
QSI_INLINE void qs_push(const char *label);
QSI_INLINE void qs_pop(void);
QSI_INLINE void qs_value(const char *name, double value);
QSI_INLINE void qs_vector_value(const char *name, double x, double y, double z);
QSI_INLINE void qs_text_value(const char *name, const char *text);
/* How the open stage came out. */
QSI_INLINE void qs_summary(int colour, const char *text);
/* A ray from a to b, or a sweep if the radius is over 0. `hit` is NULL for a miss. */
QSI_INLINE void qs_cast(const char *label, double ax, double ay, double az, double bx, double by,
                        double bz, double radius, const qs_hit *hit);
/* A line at the level QS_ERROR is a finding. */
QSI_INLINE void qs_log(int level, const char *text);

/* ---- Shapes, which last one frame ---- */

/* Each is for this thread's shapes, until it is changed. A solid sphere, capsule, box or mesh is
 * lit, and is part of the actor's figure. */
QSI_INLINE void qs_colour(int colour);
QSI_INLINE void qs_solid(bool solid);

QSI_INLINE void qs_point(double x, double y, double z);
QSI_INLINE void qs_line(double ax, double ay, double az, double bx, double by, double bz);
QSI_INLINE void qs_arrow(double x, double y, double z, double dx, double dy, double dz);
QSI_INLINE void qs_sphere(double x, double y, double z, double radius);
/* a and b are the ends of its axis. */
QSI_INLINE void qs_capsule(double ax, double ay, double az, double bx, double by, double bz,
                           double radius);
/* Its centre, half its size, and a quaternion. */
QSI_INLINE void qs_box(double x, double y, double z, double hx, double hy, double hz, double qx,
                       double qy, double qz, double qw);
QSI_INLINE void qs_label(double x, double y, double z, const char *text);
QSI_INLINE void qs_show_mesh(uint32_t mesh, const double *placement);

/* ==== The interface ends here. ==== */

#ifdef QS_DISABLED

/* A branch that is never taken checks the arguments and counts as a use of them, but makes no code.
 * The functions let a caller ignore a result without a warning. */
static inline bool qsi_bool(bool value) { return value; }
static inline uint32_t qsi_id(uint32_t value) { return value; }
static inline int qsi_int(int value) { return value; }
static inline double qsi_double(double value) { return value; }
static inline float qsi_float(double value) { return (float)value; }
#define QSI_SKIP(call) (0 ? (void)(call) : (void)0)
#define QSI_FALSE(call) qsi_bool(0 ? (call) : false)

#define qs_record(...) QSI_FALSE(qs_record(__VA_ARGS__))
#define qs_connect() qsi_bool(false)
#define qs_keep_last(...) QSI_FALSE(qs_keep_last(__VA_ARGS__))
#define qs_save(...) QSI_FALSE(qs_save(__VA_ARGS__))
#define qs_flush() qsi_bool(true)
#define qs_close() qsi_bool(true)
#define qs_buffer(...) QSI_SKIP(qs_buffer(__VA_ARGS__))
#define qs_listening() qsi_bool(false)
#define qs_dropped() ((uint64_t)0)
#define qs_title(...) QSI_SKIP(qs_title(__VA_ARGS__))
#define qs_axes(...) QSI_SKIP(qs_axes(__VA_ARGS__))
#define qs_custom_axes(...) QSI_FALSE(qs_custom_axes(__VA_ARGS__))
#define qs_mesh(...) qsi_id(0 ? qs_mesh(__VA_ARGS__) : 0)
#define qs_level(...) QSI_SKIP(qs_level(__VA_ARGS__))
#define qs_unit(...) QSI_SKIP(qs_unit(__VA_ARGS__))
#define qs_frame(...) QSI_SKIP(qs_frame(__VA_ARGS__))
#define qs_tune(key, initial, least, greatest) \
    qsi_float((QSI_SKIP(qs_tune(key, 0, least, greatest)), (initial)))
#define qs_tune_int(key, initial, least, greatest) \
    qsi_int((QSI_SKIP(qs_tune_int(key, 0, least, greatest)), (initial)))
#define qs_tune_bool(key, initial) qsi_bool((QSI_SKIP(qs_tune_bool(key, false)), (initial)))
#define qs_slider(key, doc, kind, initial, least, greatest) \
    qsi_double((QSI_SKIP(qs_slider(key, doc, kind, 0, least, greatest)), (initial)))
#define qs_actor(...) QSI_SKIP(qs_actor(__VA_ARGS__))
#define qs_position(...) QSI_SKIP(qs_position(__VA_ARGS__))
#define qs_rotation(...) QSI_SKIP(qs_rotation(__VA_ARGS__))
#define qs_teleported() ((void)0)
#define qs_number(...) QSI_SKIP(qs_number(__VA_ARGS__))
#define qs_vector(...) QSI_SKIP(qs_vector(__VA_ARGS__))
#define qs_place(...) QSI_SKIP(qs_place(__VA_ARGS__))
#define qs_state(...) QSI_SKIP(qs_state(__VA_ARGS__))
#define qs_push(...) QSI_SKIP(qs_push(__VA_ARGS__))
#define qs_pop() ((void)0)
#define qs_value(...) QSI_SKIP(qs_value(__VA_ARGS__))
#define qs_vector_value(...) QSI_SKIP(qs_vector_value(__VA_ARGS__))
#define qs_text_value(...) QSI_SKIP(qs_text_value(__VA_ARGS__))
#define qs_summary(...) QSI_SKIP(qs_summary(__VA_ARGS__))
#define qs_cast(...) QSI_SKIP(qs_cast(__VA_ARGS__))
#define qs_log(...) QSI_SKIP(qs_log(__VA_ARGS__))
#define qs_colour(...) QSI_SKIP(qs_colour(__VA_ARGS__))
#define qs_solid(...) QSI_SKIP(qs_solid(__VA_ARGS__))
#define qs_point(...) QSI_SKIP(qs_point(__VA_ARGS__))
#define qs_line(...) QSI_SKIP(qs_line(__VA_ARGS__))
#define qs_arrow(...) QSI_SKIP(qs_arrow(__VA_ARGS__))
#define qs_sphere(...) QSI_SKIP(qs_sphere(__VA_ARGS__))
#define qs_capsule(...) QSI_SKIP(qs_capsule(__VA_ARGS__))
#define qs_box(...) QSI_SKIP(qs_box(__VA_ARGS__))
#define qs_label(...) QSI_SKIP(qs_label(__VA_ARGS__))
#define qs_show_mesh(...) QSI_SKIP(qs_show_mesh(__VA_ARGS__))

#else

/* Each call tests a flag in line, so that it costs next to nothing while nobody listens. */
extern QS_API int qsi_session;   /* Counts the openings, and is 0 while closed. */
extern QS_API int qsi_capturing; /* Whether this frame goes anywhere. */

#if defined(__GNUC__) || defined(__clang__)
#define QSI_LOAD(flag) __atomic_load_n(&(flag), __ATOMIC_RELAXED)
#define QSI_STORE(flag, value) __atomic_store_n(&(flag), value, __ATOMIC_RELAXED)
#else
#define QSI_LOAD(flag) (*(volatile int *)&(flag))
#define QSI_STORE(flag, value) (*(volatile int *)&(flag) = (value))
#endif

/* The tags of the stream's records. */
enum {
    QSI_GAME = 1, QSI_TEXT, QSI_MESH, QSI_LEVEL, QSI_TUNE, QSI_UNIT, QSI_FRAME,
    QSI_SECTION = 16, QSI_ACTOR, QSI_POSITION, QSI_ROTATION, QSI_NUMBER, QSI_VECTOR, QSI_STATE,
    QSI_PUSH = 32, QSI_POP, QSI_VALUE, QSI_VECTOR_VALUE, QSI_TEXT_VALUE, QSI_SUMMARY, QSI_CAST, QSI_LOG,
    QSI_STYLE = 48, QSI_POINT, QSI_LINE, QSI_ARROW, QSI_SPHERE, QSI_CAPSULE, QSI_BOX, QSI_LABEL,
    QSI_SHOW_MESH,
    QSI_TUNED = 64, QSI_DROPPED,
    QSI_SET = 128
};

/* One record. `layout` has a letter for each field: n is the next of `words` as a name and t as
 * text, and f, d, b and m are the next of `numbers` as an f32, an f64, a byte and a mesh's id. */
QS_API void qsi_put(int tag, const char *layout, const char *const *words, const double *numbers);
QS_API void qsi_set_actor(const char *name);
QS_API void qsi_set_colour(int colour);
QS_API void qsi_set_solid(bool solid);
QS_API void qsi_show_mesh(uint32_t mesh, const double *placement);

QSI_INLINE bool qs_listening(void) { return QSI_LOAD(qsi_capturing) != 0; }

QSI_INLINE float qs_tune(const char *key, double initial, double least, double greatest) {
    if (!QSI_LOAD(qsi_session)) return (float)initial;
    return (float)qs_slider(key, NULL, QS_NUMBER, initial, least, greatest);
}

QSI_INLINE int qs_tune_int(const char *key, int initial, int least, int greatest) {
    if (!QSI_LOAD(qsi_session)) return initial;
    const double value = qs_slider(key, NULL, QS_WHOLE, initial, least, greatest);
    /* Another call may have declared this key with a range that no int holds. */
    return value >= INT32_MIN && value <= INT32_MAX ? (int)value : initial;
}

QSI_INLINE bool qs_tune_bool(const char *key, bool initial) {
    if (!QSI_LOAD(qsi_session)) return initial;
    return qs_slider(key, NULL, QS_SWITCH, initial ? 1 : 0, 0, 1) > 0;
}

/* These three are remembered while nobody listens, since the app may connect later. */
QSI_INLINE void qs_actor(const char *name) {
    if (QSI_LOAD(qsi_session)) qsi_set_actor(name);
}

QSI_INLINE void qs_colour(int colour) {
    if (QSI_LOAD(qsi_session)) qsi_set_colour(colour);
}

QSI_INLINE void qs_solid(bool solid) {
    if (QSI_LOAD(qsi_session)) qsi_set_solid(solid);
}

QSI_INLINE void qs_position(double x, double y, double z) { qs_place(NULL, x, y, z); }

QSI_INLINE void qs_rotation(double x, double y, double z, double w) {
    if (!qs_listening()) return;
    const double numbers[] = {x, y, z, w};
    qsi_put(QSI_ROTATION, "ffff", NULL, numbers);
}

QSI_INLINE void qs_teleported(void) { qs_number("teleported", 1); }

QSI_INLINE void qs_number(const char *name, double value) {
    if (!qs_listening()) return;
    const char *words[] = {name};
    const double numbers[] = {value};
    qsi_put(QSI_NUMBER, "nf", words, numbers);
}

QSI_INLINE void qs_vector(const char *name, double x, double y, double z) {
    if (!qs_listening()) return;
    const char *words[] = {name};
    const double numbers[] = {x, y, z};
    qsi_put(QSI_VECTOR, "nfff", words, numbers);
}

QSI_INLINE void qs_place(const char *name, double x, double y, double z) {
    if (!qs_listening()) return;
    const char *words[] = {name};
    const double numbers[] = {x, y, z};
    qsi_put(QSI_POSITION, "nddd", words, numbers);
}

QSI_INLINE void qs_state(const char *name, const char *state) {
    if (!qs_listening()) return;
    const char *words[] = {name, state};
    qsi_put(QSI_STATE, "nn", words, NULL);
}

QSI_INLINE void qs_push(const char *label) {
    if (!qs_listening()) return;
    const char *words[] = {label};
    qsi_put(QSI_PUSH, "n", words, NULL);
}

QSI_INLINE void qs_pop(void) {
    if (qs_listening()) qsi_put(QSI_POP, "", NULL, NULL);
}

QSI_INLINE void qs_value(const char *name, double value) {
    if (!qs_listening()) return;
    const char *words[] = {name};
    const double numbers[] = {value};
    qsi_put(QSI_VALUE, "nf", words, numbers);
}

QSI_INLINE void qs_vector_value(const char *name, double x, double y, double z) {
    if (!qs_listening()) return;
    const char *words[] = {name};
    const double numbers[] = {x, y, z};
    qsi_put(QSI_VECTOR_VALUE, "nfff", words, numbers);
}

QSI_INLINE void qs_text_value(const char *name, const char *text) {
    if (!qs_listening()) return;
    const char *words[] = {name, text};
    qsi_put(QSI_TEXT_VALUE, "nt", words, NULL);
}

QSI_INLINE void qs_summary(int colour, const char *text) {
    if (!qs_listening()) return;
    const char *words[] = {text};
    const double numbers[] = {colour >= 0 && colour <= QS_PINK ? (double)colour : 0};
    qsi_put(QSI_SUMMARY, "bt", words, numbers);
}

QSI_INLINE void qs_cast(const char *label, double ax, double ay, double az, double bx, double by,
                        double bz, double radius, const qs_hit *hit) {
    if (!qs_listening()) return;
    const char *words[] = {label, NULL};
    double numbers[] = {ax, ay, az, bx, by, bz, radius, 0, 0, 0, 0, 0, 0, 0};
    if (hit) {
        words[1] = hit->object;
        numbers[7] = 1;
        for (int axis = 0; axis < 3; axis++) {
            numbers[8 + axis] = hit->point[axis];
            numbers[11 + axis] = hit->normal[axis];
        }
    }
    qsi_put(QSI_CAST, "nnfffffffbffffff", words, numbers);
}

QSI_INLINE void qs_log(int level, const char *text) {
    if (!qs_listening()) return;
    const char *words[] = {text};
    const double numbers[] = {level >= 0 && level <= QS_ERROR ? (double)level : 0};
    qsi_put(QSI_LOG, "bt", words, numbers);
}

QSI_INLINE void qs_point(double x, double y, double z) {
    if (!qs_listening()) return;
    const double numbers[] = {x, y, z};
    qsi_put(QSI_POINT, "fff", NULL, numbers);
}

QSI_INLINE void qs_line(double ax, double ay, double az, double bx, double by, double bz) {
    if (!qs_listening()) return;
    const double numbers[] = {ax, ay, az, bx, by, bz};
    qsi_put(QSI_LINE, "ffffff", NULL, numbers);
}

QSI_INLINE void qs_arrow(double x, double y, double z, double dx, double dy, double dz) {
    if (!qs_listening()) return;
    const double numbers[] = {x, y, z, dx, dy, dz};
    qsi_put(QSI_ARROW, "ffffff", NULL, numbers);
}

QSI_INLINE void qs_sphere(double x, double y, double z, double radius) {
    if (!qs_listening()) return;
    const double numbers[] = {x, y, z, radius};
    qsi_put(QSI_SPHERE, "ffff", NULL, numbers);
}

QSI_INLINE void qs_capsule(double ax, double ay, double az, double bx, double by, double bz,
                           double radius) {
    if (!qs_listening()) return;
    const double numbers[] = {ax, ay, az, bx, by, bz, radius};
    qsi_put(QSI_CAPSULE, "fffffff", NULL, numbers);
}

QSI_INLINE void qs_box(double x, double y, double z, double hx, double hy, double hz, double qx,
                       double qy, double qz, double qw) {
    if (!qs_listening()) return;
    const double numbers[] = {x, y, z, qx, qy, qz, qw, hx, hy, hz};
    qsi_put(QSI_BOX, "ffffffffff", NULL, numbers);
}

QSI_INLINE void qs_label(double x, double y, double z, const char *text) {
    if (!qs_listening()) return;
    const char *words[] = {text};
    const double numbers[] = {x, y, z};
    qsi_put(QSI_LABEL, "ffft", words, numbers);
}

QSI_INLINE void qs_show_mesh(uint32_t mesh, const double *placement) {
    if (qs_listening()) qsi_show_mesh(mesh, placement);
}

#endif /* QS_DISABLED */

#ifdef __cplusplus
}
#endif

#endif /* QUARTERSTEP_LINK_H */

/* ==== The implementation ====
 *
 * Each thread writes its records to a *lane* of its own. qs_frame joins the lanes into one frame,
 * and copies it to the ring buffer of each *sink*: the file, the link and the kept seconds. The
 * file and the link each have a thread that empties their ring.
 *
 * The records that a stream cannot do without (names, meshes, sliders) go to the *book*, which only
 * grows. A sink sends what is new in the book ahead of its frames, and all of it to a new listener.
 *
 * Locks are taken in this order: control, frame, a lane, book. Only the first is held during I/O.
 */
#if defined(QS_IMPLEMENTATION) && !defined(QS_DISABLED) && !defined(QSI_IMPLEMENTED)
#define QSI_IMPLEMENTED

#if defined(__BYTE_ORDER__) && defined(__ORDER_BIG_ENDIAN__)
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#error "The Quarterstep client needs a little-endian machine."
#endif
#endif

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    QSI_NAME_BYTES = 255,
    QSI_TEXT_BYTES = 4000,
    QSI_RECORD_BYTES = QSI_TEXT_BYTES + 96, /* The largest record in a frame. */
    QSI_NAMES = 65536,
    QSI_SLOTS = 2 * QSI_NAMES,
    QSI_SLIDERS = 1000,
    QSI_MESHES = 1000000,
    QSI_MESH_BYTES = 60000000,
    QSI_LEVEL_BYTES = 256 << 20, /* Of all meshes and their placements. */
    QSI_LANES = 256,
    QSI_CHUNK_BYTES = 16 << 10,
    QSI_CHUNKS = 1024,     /* So a frame holds 16 MB. */
    QSI_FRAME_HEAD = 14,   /* A FRAME's tag, long length and time. */
    QSI_LAST_WORD = 24,    /* Room that a ring saves for a last frame that only counts drops. */
    QSI_NAP_MS = 2,        /* Polling spares the game a system call in every frame. */
    QSI_PATIENCE_MS = 2000 /* How long closing waits, in all, for a reader that is behind. */
};

/* ---- The operating system ---- */

/* A send or a receive gives a count of bytes, which is 0 if it would have to wait, or this. */
enum { QSI_BROKEN = -1 };

static void qsi_run_sink(void *sink);
static void qsi_at_exit(void);

#ifdef _WIN32

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
/* If windows.h came first it brought Winsock 1, which clashes with 2 and has all that we use. */
#ifndef _WINSOCKAPI_
#include <winsock2.h>
#endif
#include <windows.h>
#ifdef _MSC_VER
#pragma comment(lib, "ws2_32.lib")
#define QSI_PER_THREAD __declspec(thread)
#else
#define QSI_PER_THREAD __thread
#endif

typedef SRWLOCK qsi_mutex;
typedef HANDLE qsi_thread;
typedef HANDLE qsi_file;
typedef SOCKET qsi_socket;
typedef int qsi_address_size;
#define QSI_MUTEX_INIT SRWLOCK_INIT
#define QSI_NO_FILE INVALID_HANDLE_VALUE
#define QSI_NO_SOCKET INVALID_SOCKET

static void qsi_mutex_init(qsi_mutex *mutex) { InitializeSRWLock(mutex); }
static void qsi_mutex_lock(qsi_mutex *mutex) { AcquireSRWLockExclusive(mutex); }
static void qsi_mutex_unlock(qsi_mutex *mutex) { ReleaseSRWLockExclusive(mutex); }
static void qsi_sleep(int ms) { Sleep((DWORD)ms); }

static DWORD WINAPI qsi_thread_main(void *sink) {
    qsi_run_sink(sink);
    return 0;
}

static bool qsi_thread_start(qsi_thread *thread, void *sink) {
    *thread = CreateThread(NULL, 0, qsi_thread_main, sink, 0, NULL);
    return *thread != NULL;
}

static void qsi_thread_join(qsi_thread thread) {
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static void qsi_system_start(void) {
    WSADATA winsock;
    (void)WSAStartup(MAKEWORD(2, 2), &winsock);

    /* A DLL's exit handlers run under the loader's lock, where waiting for a thread would hang. */
    MEMORY_BASIC_INFORMATION ours;
    if (!VirtualQuery(&qsi_session, &ours, sizeof ours)) return;
    if (ours.AllocationBase == (void *)GetModuleHandleW(NULL)) atexit(qsi_at_exit);
}

static const char *qsi_port_setting(void) {
    static char text[16];
    const DWORD length = GetEnvironmentVariableA("QUARTERSTEP_PORT", text, sizeof text);
    if (length >= sizeof text) return "too long";
    return length > 0 ? text : NULL;
}

static qsi_file qsi_file_create(const char *path) {
    wchar_t wide[2048];
    if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, 2048)) return QSI_NO_FILE;
    const DWORD sharing = FILE_SHARE_READ | FILE_SHARE_DELETE;
    return CreateFileW(wide, GENERIC_WRITE, sharing, NULL, CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
}

static long qsi_file_write(qsi_file file, const void *bytes, size_t count) {
    DWORD written = 0;
    if (!WriteFile(file, bytes, (DWORD)count, &written, NULL)) return QSI_BROKEN;
    return (long)written;
}

static void qsi_file_wait(qsi_file file, int ms) {
    (void)file;
    qsi_sleep(ms);
}

static bool qsi_file_close(qsi_file file) { return CloseHandle(file) != 0; }

static qsi_socket qsi_socket_create(void) {
    const qsi_socket made = socket(AF_INET, SOCK_STREAM, 0);
    if (made == QSI_NO_SOCKET) return made;
    u_long on = 1;
    ioctlsocket(made, (long)FIONBIO, &on);
    SetHandleInformation((HANDLE)made, HANDLE_FLAG_INHERIT, 0);
    return made;
}

static bool qsi_socket_busy(void) { return WSAGetLastError() == WSAEWOULDBLOCK; }
static void qsi_socket_close(qsi_socket peer) { closesocket(peer); }

static bool qsi_socket_wait(qsi_socket peer, int ms) {
    fd_set writable;
    writable.fd_count = 1;
    writable.fd_array[0] = peer;
    struct timeval limit = {0, ms * 1000};
    return select(0, NULL, &writable, NULL, &limit) > 0;
}

static long qsi_socket_send(qsi_socket peer, const void *bytes, size_t count) {
    const int sent = send(peer, (const char *)bytes, (int)count, 0);
    if (sent >= 0) return sent;
    return qsi_socket_busy() ? 0 : QSI_BROKEN;
}

static long qsi_socket_receive(qsi_socket peer, void *bytes, size_t room) {
    const int received = recv(peer, (char *)bytes, (int)room, 0);
    if (received > 0) return received;
    return received < 0 && qsi_socket_busy() ? 0 : QSI_BROKEN;
}

#else

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <unistd.h>

#ifdef SIG_BLOCK
#define QSI_SIG_BLOCK SIG_BLOCK
#else
/* Linux's C libraries hide these from a strict -std=c99. */
#define QSI_SIG_BLOCK 0
extern int pthread_sigmask(int how, const sigset_t *set, sigset_t *old);
#endif

#define QSI_PER_THREAD __thread

typedef pthread_mutex_t qsi_mutex;
typedef pthread_t qsi_thread;
typedef int qsi_file;
typedef int qsi_socket;
typedef socklen_t qsi_address_size;
#define QSI_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define QSI_NO_FILE (-1)
#define QSI_NO_SOCKET (-1)

static void qsi_mutex_init(qsi_mutex *mutex) { pthread_mutex_init(mutex, NULL); }
static void qsi_mutex_lock(qsi_mutex *mutex) { pthread_mutex_lock(mutex); }
static void qsi_mutex_unlock(qsi_mutex *mutex) { pthread_mutex_unlock(mutex); }
static void qsi_sleep(int ms) { poll(NULL, 0, ms); }

static void *qsi_thread_main(void *sink) {
    /* The game's signals are not for this thread, and a broken pipe must not end the game. */
    sigset_t all;
    memset(&all, 0xff, sizeof all);
    pthread_sigmask(QSI_SIG_BLOCK, &all, NULL);
    qsi_run_sink(sink);
    return NULL;
}

static bool qsi_thread_start(qsi_thread *thread, void *sink) {
    return pthread_create(thread, NULL, qsi_thread_main, sink) == 0;
}

static void qsi_thread_join(qsi_thread thread) { pthread_join(thread, NULL); }

static void qsi_after_fork(void);

static void qsi_system_start(void) {
    atexit(qsi_at_exit);
    pthread_atfork(NULL, NULL, qsi_after_fork);
}

static const char *qsi_port_setting(void) { return getenv("QUARTERSTEP_PORT"); }

static bool qsi_socket_busy(void) { return errno == EAGAIN || errno == EINTR || errno == EINPROGRESS; }

/* It does not block, in case the path is a pipe. */
static qsi_file qsi_file_create(const char *path) {
    const qsi_file file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_NONBLOCK, 0666);
    if (file != QSI_NO_FILE) fcntl(file, F_SETFD, FD_CLOEXEC);
    return file;
}

static long qsi_file_write(qsi_file file, const void *bytes, size_t count) {
    const long written = write(file, bytes, count);
    if (written >= 0) return written;
    return errno == EAGAIN || errno == EINTR ? 0 : QSI_BROKEN;
}

static bool qsi_socket_wait(qsi_socket peer, int ms) {
    struct pollfd writable = {peer, POLLOUT, 0};
    return poll(&writable, 1, ms) > 0;
}

static void qsi_file_wait(qsi_file file, int ms) { qsi_socket_wait(file, ms); }
static bool qsi_file_close(qsi_file file) { return close(file) == 0; }

static qsi_socket qsi_socket_create(void) {
    const qsi_socket made = socket(AF_INET, SOCK_STREAM, 0);
    if (made == QSI_NO_SOCKET) return made;
    fcntl(made, F_SETFL, O_NONBLOCK);
    fcntl(made, F_SETFD, FD_CLOEXEC);
#ifdef SO_NOSIGPIPE
    /* Apple's systems raise it on the process, so blocking it on one thread is not enough. */
    const int on = 1;
    setsockopt(made, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
#endif
    return made;
}

static void qsi_socket_close(qsi_socket peer) { close(peer); }

static long qsi_socket_send(qsi_socket peer, const void *bytes, size_t count) {
#ifdef MSG_NOSIGNAL
    const long sent = send(peer, bytes, count, MSG_NOSIGNAL);
#else
    const long sent = send(peer, bytes, count, 0);
#endif
    if (sent >= 0) return sent;
    return qsi_socket_busy() ? 0 : QSI_BROKEN;
}

static long qsi_socket_receive(qsi_socket peer, void *bytes, size_t room) {
    const long received = recv(peer, bytes, room, 0);
    if (received > 0) return received;
    return received < 0 && qsi_socket_busy() ? 0 : QSI_BROKEN;
}

#endif

/* ---- State ---- */

typedef struct qsi_chunk {
    struct qsi_chunk *next;
    size_t used;
    uint8_t bytes[QSI_CHUNK_BYTES];
} qsi_chunk;

/* One thread's part of one frame. It is only lent, so a thread that ends leaves nothing behind. */
typedef struct qsi_lane {
    qsi_mutex lock;
    uint64_t frame; /* The frame that it is open for, or 0. */
    qsi_chunk *first;
    qsi_chunk *last;
    uint32_t records;
    uint32_t lost;
    bool full;      /* Once one record does not fit, none is taken, or stages would not pair up. */
    char apart[64]; /* Keeps two threads off one cache line. */
} qsi_lane;

typedef struct qsi_thread_state {
    qsi_lane *lane;
    uint64_t frame; /* The frame for which it was lent. */
    int session;
    int locks; /* Above 0 in a signal handler that has interrupted one of our calls. */
    uint8_t colour;
    uint8_t solid;
    bool actor_due; /* Whether the lane has yet to be told. */
    bool style_due;
    char actor[QSI_NAME_BYTES + 1];
} qsi_thread_state;

typedef struct qsi_ring {
    uint8_t *bytes;
    size_t size;
    size_t start;
    size_t used;
} qsi_ring;

enum { QSI_TO_FILE, QSI_TO_LINK, QSI_TO_MEMORY, QSI_SINKS };

typedef struct qsi_sink {
    /* Under the frame lock. */
    qsi_ring ring;
    bool accepting;
    bool restate; /* Whether the next frame must repeat the sliders that are off their defaults. */
    bool failed;
    uint32_t lost_frames;
    uint64_t bytes_in;
    uint64_t bytes_out;

    /* Under the control lock. */
    bool running;
    qsi_thread thread;
    int stopping;

    /* Its thread's own. */
    qsi_file file;
    qsi_socket peer;
    uint16_t port;
    size_t book_sent;
    int patience_ms;
    uint8_t inbox[512];
    size_t inbox_used;
    uint64_t inbox_skip;
} qsi_sink;

typedef struct qsi_name {
    uint32_t offset; /* Of its text in the book. */
    uint16_t slider; /* From 1, or 0 if it is not a key. */
    uint8_t length;
    bool has_unit;
} qsi_name;

typedef struct qsi_slider {
    uint32_t key;
    int kind;
    double initial;
    double least;
    double greatest;
    double value;
    double wanted; /* The app's value, which waits for the next frame. */
    bool asked;
    bool moved;
    double told[QSI_SINKS]; /* The last value that each sink was given. */
} qsi_slider;

typedef struct qsi_tables {
    uint32_t slots[QSI_SLOTS]; /* A hash table of the ids of names. */
    qsi_name names[QSI_NAMES + 1];
    qsi_slider sliders[QSI_SLIDERS];
    uint8_t tuned[QSI_SLIDERS * 14]; /* A frame's TUNED records, while it is put together. */
} qsi_tables;

int qsi_session;
int qsi_capturing;

static QSI_PER_THREAD qsi_thread_state qsi_me;
static qsi_mutex qsi_control_lock = QSI_MUTEX_INIT;
static qsi_mutex qsi_frame_lock = QSI_MUTEX_INIT;
static qsi_mutex qsi_book_lock = QSI_MUTEX_INIT;
static qsi_sink qsi_sinks[QSI_SINKS];
static qsi_lane qsi_lanes[QSI_LANES];

static struct {
    int openings;
    size_t buffer;
    bool forked;
} qsi_control;

static struct {
    uint64_t serial;
    double seconds;
    int lanes;
    uint64_t dropped;
    /* The two clocks count only time that went forward, since a game's may start again. */
    double keep_seconds;
    double oldest_clock;
    double newest_clock;
    double newest_seconds;
} qsi_now;

static struct {
    qsi_tables *tables; /* NULL while closed. */
    uint8_t *bytes;
    size_t used;
    size_t size;
    size_t level_bytes;
    uint32_t names;
    uint32_t sliders;
    uint32_t meshes;
    uint32_t lost; /* Records that had no lane to be counted in. */
    bool game_told;
    qsi_chunk *spare_chunks;
    int chunks;
} qsi_book;

/* Under the book's lock. */
static int8_t qsi_game_axes[4] = {QS_X, QS_Y, QS_Z, -QS_Z};
static double qsi_game_metres = 1;
static char qsi_game_title[QSI_NAME_BYTES + 1];

static void qsi_lock(qsi_mutex *mutex) {
    qsi_me.locks++;
    qsi_mutex_lock(mutex);
}

static void qsi_unlock(qsi_mutex *mutex) {
    qsi_mutex_unlock(mutex);
    qsi_me.locks--;
}

/* ---- Bytes. Each writer gives the place after what it wrote. ---- */

static uint8_t *qsi_bytes(uint8_t *at, const void *bytes, size_t count) {
    if (count > 0) memcpy(at, bytes, count);
    return at + count;
}

static uint8_t *qsi_u32(uint8_t *at, uint32_t value) { return qsi_bytes(at, &value, 4); }
static uint8_t *qsi_f64(uint8_t *at, double value) { return qsi_bytes(at, &value, 8); }

static uint8_t *qsi_f32(uint8_t *at, double value) {
    const float narrow = (float)value;
    return qsi_bytes(at, &narrow, 4);
}

static uint8_t *qsi_head(uint8_t *at, int tag, size_t length) {
    at[0] = (uint8_t)tag;
    if (length < 255) {
        at[1] = (uint8_t)length;
        return at + 2;
    }
    at[1] = 255;
    return qsi_u32(at + 2, (uint32_t)length);
}

/* The length of a text, cut between two characters if it is over the limit. */
static size_t qsi_length(const char *text, size_t limit) {
    if (!text) return 0;
    size_t length = 0;
    size_t character = 0;
    for (; text[length]; length++) {
        if (((uint8_t)text[length] & 0xc0) != 0x80) character = length;
        if (length == limit) return character;
    }
    return length;
}

static void qsi_copy_name(char *to, const char *name) {
    const size_t length = qsi_length(name, QSI_NAME_BYTES);
    *qsi_bytes((uint8_t *)to, name, length) = 0;
}

/* By its bits, since a game that is built with fast maths assumes that every number is. */
static bool qsi_finite(double value) {
    uint64_t bits;
    memcpy(&bits, &value, 8);
    return (bits >> 52 & 0x7ff) != 0x7ff;
}

static bool qsi_differ(double a, double b) { return a < b || a > b; }

static double qsi_clamp(double value, double least, double greatest) {
    if (value < least) return least;
    if (value > greatest) return greatest;
    return value;
}

/* ---- The book. These need its lock. ---- */

/* Adds a record, and gives the place for its body, or NULL if there is no memory. */
static uint8_t *qsi_book_add(int tag, size_t length) {
    const size_t needed = qsi_book.used + 6 + length;
    if (needed > qsi_book.size) {
        const size_t size = needed + needed / 2 + 65536;
        uint8_t *grown = (uint8_t *)realloc(qsi_book.bytes, size);
        if (!grown) return NULL;
        qsi_book.bytes = grown;
        qsi_book.size = size;
    }
    uint8_t *body = qsi_head(qsi_book.bytes + qsi_book.used, tag, length);
    qsi_book.used = (size_t)(body - qsi_book.bytes) + length;
    return body;
}

/* The slot that holds a name's id, or the empty one where it belongs. */
static uint32_t *qsi_find_slot(const char *text, size_t length) {
    uint32_t hash = 2166136261u; /* FNV-1a. */
    for (size_t i = 0; i < length; i++) hash = (hash ^ (uint8_t)text[i]) * 16777619u;
    for (;; hash++) {
        uint32_t *slot = &qsi_book.tables->slots[hash % QSI_SLOTS];
        if (*slot == 0) return slot;
        const qsi_name *name = &qsi_book.tables->names[*slot];
        if (name->length != length) continue;
        if (memcmp(qsi_book.bytes + name->offset, text, length) == 0) return slot;
    }
}

/* Finds or makes a name's id. If there is no room it gives false, and the empty name's id. */
static bool qsi_intern(const char *text, uint32_t *id) {
    *id = 0;
    const size_t length = qsi_length(text, QSI_NAME_BYTES);
    if (length == 0) return true;
    uint32_t *slot = qsi_find_slot(text, length);
    if (*slot == 0) {
        if (qsi_book.names == QSI_NAMES) return false;
        uint8_t *body = qsi_book_add(QSI_TEXT, 4 + length);
        if (!body) return false;
        *slot = ++qsi_book.names;
        body = qsi_u32(body, *slot);
        qsi_bytes(body, text, length);
        qsi_name *name = &qsi_book.tables->names[*slot];
        name->offset = (uint32_t)(body - qsi_book.bytes);
        name->length = (uint8_t)length;
    }
    *id = *slot;
    return true;
}

/* Put off until the first level or frame, so that the axes can be set before or after opening. */
static void qsi_tell_game(void) {
    if (qsi_book.game_told) return;
    const size_t length = strlen(qsi_game_title);
    uint8_t *body = qsi_book_add(QSI_GAME, 12 + length);
    if (!body) return;
    body = qsi_bytes(body, qsi_game_axes, 4);
    body = qsi_f64(body, qsi_game_metres);
    qsi_bytes(body, qsi_game_title, length);
    qsi_book.game_told = true;
}

static uint8_t *qsi_book_add_level(int tag, size_t length) {
    if (qsi_book.level_bytes + length > QSI_LEVEL_BYTES) return NULL;
    qsi_book.level_bytes += length;
    return qsi_book_add(tag, length);
}

/* ---- The game, its level and its units ---- */

void qs_title(const char *title) {
    qsi_lock(&qsi_book_lock);
    qsi_copy_name(qsi_game_title, title);
    qsi_unlock(&qsi_book_lock);
}

bool qs_custom_axes(int x, int y, int z, int forward, double metres) {
    const int axes[4] = {x, y, z, forward};
    for (int i = 0; i < 4; i++) {
        if (axes[i] == 0 || axes[i] < -QS_Z || axes[i] > QS_Z) return false;
    }
    if (abs(x) == abs(y) || abs(y) == abs(z) || abs(z) == abs(x)) return false;
    if (!qsi_finite(metres) || metres <= 0) return false;

    qsi_lock(&qsi_book_lock);
    for (int i = 0; i < 4; i++) qsi_game_axes[i] = (int8_t)axes[i];
    qsi_game_metres = metres;
    qsi_unlock(&qsi_book_lock);
    return true;
}

void qs_axes(int engine) {
    if (engine == QS_GLTF) qs_custom_axes(QS_X, QS_Y, QS_Z, -QS_Z, 1);
    if (engine == QS_UNREAL) qs_custom_axes(QS_X, QS_Z, QS_Y, QS_X, 0.01);
    if (engine == QS_UNITY) qs_custom_axes(-QS_X, QS_Y, QS_Z, QS_Z, 1);
}

static bool qsi_mesh_is_sound(const float *points, size_t point_count, const uint32_t *triangles,
                              size_t triangle_count) {
    const size_t most = QSI_MESH_BYTES / 12;
    if (!points || !triangles || triangle_count == 0) return false;
    if (point_count > most || triangle_count > most - point_count) return false;
    for (size_t i = 0; i < 3 * point_count; i++) {
        if (!qsi_finite((double)points[i])) return false;
    }
    for (size_t i = 0; i < 3 * triangle_count; i++) {
        if (triangles[i] >= point_count) return false;
    }
    return true;
}

uint32_t qs_mesh(const float *points, size_t point_count, const uint32_t *triangles,
                 size_t triangle_count) {
    if (!QSI_LOAD(qsi_session)) return 0;
    const bool sound = qsi_mesh_is_sound(points, point_count, triangles, triangle_count);
    uint32_t id = 0;
    uint8_t *body = NULL;
    qsi_lock(&qsi_book_lock);
    if (qsi_book.tables && sound && qsi_book.meshes < QSI_MESHES) {
        body = qsi_book_add_level(QSI_MESH, 12 * (1 + point_count + triangle_count));
    }
    if (body) {
        id = ++qsi_book.meshes;
        body = qsi_u32(body, id);
        body = qsi_u32(body, (uint32_t)point_count);
        body = qsi_u32(body, (uint32_t)triangle_count);
        body = qsi_bytes(body, points, 12 * point_count);
        qsi_bytes(body, triangles, 12 * triangle_count);
    } else {
        qsi_book.lost++;
    }
    qsi_unlock(&qsi_book_lock);
    return id;
}

static const double qsi_unmoved[12] = {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0};

void qs_level(uint32_t mesh, const char *object, const double *placement) {
    if (!QSI_LOAD(qsi_session)) return;
    if (!placement) placement = qsi_unmoved;
    bool sound = mesh != 0;
    for (int i = 0; i < 12; i++) {
        if (!qsi_finite(placement[i])) sound = false;
    }

    uint32_t name = 0;
    uint8_t *body = NULL;
    qsi_lock(&qsi_book_lock);
    if (sound && mesh <= qsi_book.meshes) {
        qsi_tell_game();
        qsi_intern(object, &name); /* It is still worth having without its name. */
        body = qsi_book_add_level(QSI_LEVEL, 68);
    }
    if (body) {
        body = qsi_u32(body, mesh);
        body = qsi_u32(body, name);
        for (int i = 0; i < 9; i++) body = qsi_f32(body, placement[i]);
        qsi_bytes(body, placement + 9, 24);
    } else {
        qsi_book.lost++;
    }
    qsi_unlock(&qsi_book_lock);
}

void qs_unit(const char *channel, const char *unit) {
    if (!QSI_LOAD(qsi_session)) return;
    uint32_t ids[2];
    qsi_lock(&qsi_book_lock);
    if (qsi_book.tables && qsi_intern(channel, &ids[0]) && qsi_intern(unit, &ids[1])) {
        qsi_name *name = &qsi_book.tables->names[ids[0]];
        uint8_t *body = name->has_unit ? NULL : qsi_book_add(QSI_UNIT, 8);
        if (body) qsi_bytes(body, ids, 8);
        name->has_unit = true;
    }
    qsi_unlock(&qsi_book_lock);
}

/* ---- Sliders ---- */

/* 0.1f arrives as 0.10000000149, which nobody wants to read in a preset. */
static double qsi_as_typed(double value) {
    const double narrow = (double)(float)value;
    if (qsi_differ(narrow, value)) return value;
    char text[32];
    for (int digits = 6; digits <= 8; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        const double typed = strtod(text, NULL);
        if (!qsi_differ((double)(float)typed, value)) return typed;
    }
    return value;
}

static void qsi_declare(uint32_t key, const char *doc, int kind, double initial, double least,
                        double greatest) {
    if (qsi_book.sliders == QSI_SLIDERS || !qsi_finite(initial)) return;
    if (kind != QS_WHOLE && kind != QS_SWITCH) kind = QS_NUMBER;

    /* A range that is endless, backwards or without the default is mended. */
    if (!qsi_finite(least)) least = (double)-FLT_MAX;
    if (!qsi_finite(greatest)) greatest = (double)FLT_MAX;
    double low = least < greatest ? least : greatest;
    double high = least < greatest ? greatest : least;
    if (kind == QS_NUMBER) {
        initial = qsi_as_typed(initial);
        low = qsi_as_typed(low);
        high = qsi_as_typed(high);
    }
    if (initial < low) low = initial;
    if (initial > high) high = initial;

    uint32_t doc_id;
    qsi_intern(doc, &doc_id);
    uint8_t *body = qsi_book_add(QSI_TUNE, 33);
    if (!body) return;
    body = qsi_u32(body, key);
    body = qsi_u32(body, doc_id);
    *body++ = (uint8_t)kind;
    body = qsi_f64(body, initial);
    body = qsi_f64(body, low);
    qsi_f64(body, high);

    qsi_slider *slider = &qsi_book.tables->sliders[qsi_book.sliders++];
    slider->key = key;
    slider->kind = kind;
    slider->initial = initial;
    slider->least = low;
    slider->greatest = high;
    slider->value = initial;
    for (int to = 0; to < QSI_SINKS; to++) slider->told[to] = initial;
    qsi_book.tables->names[key].slider = (uint16_t)qsi_book.sliders;
}

double qs_slider(const char *key, const char *doc, int kind, double initial, double least,
                 double greatest) {
    if (!QSI_LOAD(qsi_session)) return initial;
    double value = initial;
    uint32_t id = 0;
    qsi_lock(&qsi_book_lock);
    if (qsi_book.tables && qsi_intern(key, &id) && id != 0) {
        const int number = qsi_book.tables->names[id].slider;
        if (number == 0) {
            qsi_declare(id, doc, kind, initial, least, greatest);
        } else if (qsi_book.tables->sliders[number - 1].moved) {
            value = qsi_book.tables->sliders[number - 1].value;
        }
    }
    qsi_unlock(&qsi_book_lock);
    return value;
}

/* The body of a SET. */
static void qsi_ask(const uint8_t *body, size_t length) {
    double value;
    memcpy(&value, body, 8);
    if (!qsi_finite(value)) return;
    qsi_lock(&qsi_book_lock);
    const uint32_t key = *qsi_find_slot((const char *)body + 8, length - 8);
    const int number = qsi_book.tables->names[key].slider;
    if (number != 0) {
        qsi_slider *slider = &qsi_book.tables->sliders[number - 1];
        if (slider->kind != QS_NUMBER) {
            value = qsi_clamp(value, -1e15, 1e15);
            value = (double)(int64_t)(value < 0 ? value - 0.5 : value + 0.5);
        }
        slider->wanted = qsi_clamp(value, slider->least, slider->greatest);
        slider->asked = true;
    }
    qsi_unlock(&qsi_book_lock);
}

/* Needs the book's lock. */
static void qsi_move_sliders(void) {
    for (uint32_t i = 0; i < qsi_book.sliders; i++) {
        qsi_slider *slider = &qsi_book.tables->sliders[i];
        if (!slider->asked) continue;
        slider->value = slider->wanted;
        slider->asked = false;
        slider->moved = true;
    }
}

/* ---- Lanes ---- */

/* This thread's actor and style, which do not outlast qs_close. */
static qsi_thread_state *qsi_this_thread(void) {
    qsi_thread_state *me = &qsi_me;
    const int session = QSI_LOAD(qsi_session);
    if (me->session != session) {
        me->session = session;
        me->actor[0] = 0;
        me->colour = 0;
        me->solid = 0;
    }
    return me;
}

void qsi_set_actor(const char *name) {
    qsi_thread_state *me = qsi_this_thread();
    qsi_copy_name(me->actor, name);
    me->actor_due = true;
}

void qsi_set_colour(int colour) {
    qsi_thread_state *me = qsi_this_thread();
    if (colour < 0 || colour > QS_PINK) colour = QS_USUAL;
    if (me->colour != colour) me->style_due = true;
    me->colour = (uint8_t)colour;
}

void qsi_set_solid(bool solid) {
    qsi_thread_state *me = qsi_this_thread();
    if ((me->solid != 0) != solid) me->style_due = true;
    me->solid = solid ? 1 : 0;
}

/* This thread's lane in the open frame, locked, or NULL. */
static qsi_lane *qsi_enter_lane(qsi_thread_state *me) {
    if (me->lane) {
        qsi_lock(&me->lane->lock);
        if (me->lane->frame == me->frame) return me->lane;
        qsi_unlock(&me->lane->lock);
    }

    /* Its first record of the frame borrows one. */
    qsi_lane *lane = NULL;
    qsi_lock(&qsi_frame_lock);
    if (!QSI_LOAD(qsi_capturing)) {
        qsi_unlock(&qsi_frame_lock);
        return NULL;
    }
    if (me->lane && me->frame == qsi_now.serial) {
        lane = me->lane; /* qs_save had shut it for a moment. */
    } else if (qsi_now.lanes < QSI_LANES) {
        lane = &qsi_lanes[qsi_now.lanes++];
        qsi_this_thread();
        me->lane = lane;
        me->frame = qsi_now.serial;
        me->actor_due = me->actor[0] != 0;
        me->style_due = me->colour != 0 || me->solid != 0;
    } else {
        qsi_lock(&qsi_book_lock);
        qsi_book.lost++;
        qsi_unlock(&qsi_book_lock);
    }
    if (lane) {
        qsi_lock(&lane->lock);
        lane->frame = qsi_now.serial;
    }
    qsi_unlock(&qsi_frame_lock);
    return lane;
}

/* Makes sure that the last chunk can take any one record, with an actor and a style before it. */
static bool qsi_make_room(qsi_lane *lane) {
    if (lane->last && lane->last->used + QSI_RECORD_BYTES <= QSI_CHUNK_BYTES) return true;
    if (lane->full) return false;

    qsi_lock(&qsi_book_lock);
    qsi_chunk *chunk = qsi_book.spare_chunks;
    if (chunk) {
        qsi_book.spare_chunks = chunk->next;
    } else if (qsi_book.chunks < QSI_CHUNKS) {
        chunk = (qsi_chunk *)malloc(sizeof(qsi_chunk));
        if (chunk) qsi_book.chunks++;
    }
    qsi_unlock(&qsi_book_lock);
    if (!chunk) {
        lane->full = true;
        return false;
    }

    chunk->next = NULL;
    chunk->used = 0;
    if (lane->last) {
        lane->last->next = chunk;
    } else {
        lane->first = chunk;
    }
    lane->last = chunk;
    return true;
}

static bool qsi_name_id(const char *text, uint32_t *id) {
    *id = 0;
    if (!text) return true;
    qsi_lock(&qsi_book_lock);
    const bool known = qsi_intern(text, id);
    qsi_unlock(&qsi_book_lock);
    return known;
}

static bool qsi_mesh_exists(uint32_t mesh) {
    qsi_lock(&qsi_book_lock);
    const bool exists = mesh != 0 && mesh <= qsi_book.meshes;
    qsi_unlock(&qsi_book_lock);
    return exists;
}

/* Gives NULL if it needs a name or a mesh that the stream does not have. */
static uint8_t *qsi_encode(uint8_t *start, int tag, const char *layout, const char *const *words,
                           const double *numbers) {
    uint8_t *body = start + 2;
    uint8_t *at = body;
    const char *field = layout;
    /* Most records are shapes, which are all floats. */
    for (; *field == 'f'; field++) at = qsi_f32(at, *numbers++);
    for (; *field; field++) {
        if (*field == 'f') {
            at = qsi_f32(at, *numbers++);
        } else if (*field == 'n') {
            uint32_t id;
            /* A stage goes on without its label, so that its pop still pairs up. */
            if (!qsi_name_id(*words++, &id) && tag != QSI_PUSH) return NULL;
            at = qsi_u32(at, id);
        } else if (*field == 'd') {
            at = qsi_f64(at, *numbers++);
        } else if (*field == 'b') {
            *at++ = (uint8_t)*numbers++;
        } else if (*field == 'm') {
            const uint32_t mesh = (uint32_t)*numbers++;
            if (!qsi_mesh_exists(mesh)) return NULL;
            at = qsi_u32(at, mesh);
        } else {
            const char *text = *words++;
            at = qsi_bytes(at, text, qsi_length(text, QSI_TEXT_BYTES));
        }
    }
    const size_t length = (size_t)(at - body);
    if (length >= 255) memmove(body + 4, body, length);
    return qsi_head(start, tag, length) + length;
}

static bool qsi_append(qsi_thread_state *me, qsi_lane *lane, int tag, const char *layout,
                       const char *const *words, const double *numbers) {
    if (!qsi_make_room(lane)) return false;
    qsi_chunk *chunk = lane->last;
    uint8_t *at = chunk->bytes + chunk->used;

    /* An actor is named only ahead of a record, so it is not in a frame in which it does nothing. */
    bool actor_due = me->actor_due;
    if (actor_due) {
        uint32_t id;
        if (qsi_name_id(me->actor, &id)) {
            at = qsi_u32(qsi_head(at, QSI_ACTOR, 4), id);
            actor_due = false;
        } else if (tag != QSI_PUSH && tag != QSI_POP) {
            return false;
        }
    }
    if (me->style_due) {
        at = qsi_head(at, QSI_STYLE, 2);
        *at++ = me->colour;
        *at++ = me->solid;
    }
    at = qsi_encode(at, tag, layout, words, numbers);
    if (!at) return false;
    chunk->used = (size_t)(at - chunk->bytes);
    me->actor_due = actor_due;
    me->style_due = false;
    return true;
}

void qsi_put(int tag, const char *layout, const char *const *words, const double *numbers) {
    qsi_thread_state *me = &qsi_me;
    qsi_lane *lane = qsi_enter_lane(me);
    if (!lane) return;
    if (qsi_append(me, lane, tag, layout, words, numbers)) {
        lane->records++;
    } else {
        lane->lost++;
    }
    qsi_unlock(&lane->lock);
}

void qsi_show_mesh(uint32_t mesh, const double *placement) {
    double numbers[13];
    numbers[0] = mesh;
    memcpy(numbers + 1, placement ? placement : qsi_unmoved, sizeof qsi_unmoved);
    qsi_put(QSI_SHOW_MESH, "mffffffffffff", NULL, numbers);
}

/* ---- Frames. These need the frame lock. ---- */

static void qsi_ring_push(qsi_ring *ring, const uint8_t *bytes, size_t count) {
    const size_t end = (ring->start + ring->used) % ring->size;
    const size_t first = count < ring->size - end ? count : ring->size - end;
    memcpy(ring->bytes + end, bytes, first);
    memcpy(ring->bytes, bytes + first, count - first);
    ring->used += count;
}

static void qsi_ring_peek(const qsi_ring *ring, uint8_t *bytes, size_t count) {
    const size_t first = count < ring->size - ring->start ? count : ring->size - ring->start;
    memcpy(bytes, ring->bytes + ring->start, first);
    memcpy(bytes + first, ring->bytes, count - first);
}

static void qsi_ring_pop(qsi_ring *ring, size_t count) {
    ring->used -= count;
    /* Starting over when it is empty leaves most of its pages untouched. */
    ring->start = ring->used == 0 ? 0 : (ring->start + count) % ring->size;
}

/* What the lanes hold. */
typedef struct qsi_contents {
    size_t bytes;
    uint32_t records;
    uint32_t lost;
} qsi_contents;

/* After this no thread writes to a lane until the frame lock is free. */
static qsi_contents qsi_shut_lanes(void) {
    qsi_contents contents = {0, 0, 0};
    for (int i = 0; i < qsi_now.lanes; i++) {
        qsi_lane *lane = &qsi_lanes[i];
        qsi_lock(&lane->lock);
        lane->frame = 0;
        qsi_unlock(&lane->lock);
        if (i > 0) contents.bytes += 2;
        for (const qsi_chunk *chunk = lane->first; chunk; chunk = chunk->next) {
            contents.bytes += chunk->used;
        }
        contents.records += lane->records;
        contents.lost += lane->lost;
    }
    return contents;
}

static void qsi_empty_lanes(void) {
    qsi_lock(&qsi_book_lock);
    for (int i = 0; i < qsi_now.lanes; i++) {
        qsi_lane *lane = &qsi_lanes[i];
        if (lane->last) {
            lane->last->next = qsi_book.spare_chunks;
            qsi_book.spare_chunks = lane->first;
        }
        lane->first = NULL;
        lane->last = NULL;
        lane->records = 0;
        lane->lost = 0;
        lane->full = false;
    }
    qsi_unlock(&qsi_book_lock);
    qsi_now.lanes = 0;
}

/* Fills `tuned` with the values that a sink has yet to hear, and gives their size. */
static size_t qsi_list_tuned(int to) {
    /* Any kept frame may become the first, so each of them says them all. */
    const bool restate = qsi_sinks[to].restate || to == QSI_TO_MEMORY;
    qsi_lock(&qsi_book_lock);
    uint8_t *at = qsi_book.tables->tuned;
    for (uint32_t i = 0; i < qsi_book.sliders; i++) {
        const qsi_slider *slider = &qsi_book.tables->sliders[i];
        const bool changed = qsi_differ(slider->value, slider->told[to]);
        if (changed || (restate && qsi_differ(slider->value, slider->initial))) {
            at = qsi_head(at, QSI_TUNED, 12);
            at = qsi_u32(at, slider->key);
            at = qsi_f64(at, slider->value);
        }
    }
    qsi_unlock(&qsi_book_lock);
    return (size_t)(at - qsi_book.tables->tuned);
}

static void qsi_note_told(int to, bool new_stream) {
    qsi_lock(&qsi_book_lock);
    for (uint32_t i = 0; i < qsi_book.sliders; i++) {
        qsi_slider *slider = &qsi_book.tables->sliders[i];
        slider->told[to] = new_stream ? slider->initial : slider->value;
    }
    qsi_unlock(&qsi_book_lock);
}

/* The start of a frame that has `rest` more bytes. It is at most QSI_LAST_WORD long. */
static void qsi_push_head(qsi_ring *ring, size_t rest, uint32_t lost_frames, uint32_t lost_records) {
    const bool lossy = lost_frames > 0 || lost_records > 0;
    uint8_t head[QSI_LAST_WORD] = {QSI_FRAME, 255};
    uint8_t *at = qsi_u32(head + 2, (uint32_t)(rest + (lossy ? 18 : 8)));
    at = qsi_f64(at, qsi_now.seconds);
    if (lossy) {
        at = qsi_head(at, QSI_DROPPED, 8);
        at = qsi_u32(at, lost_frames);
        at = qsi_u32(at, lost_records);
    }
    qsi_ring_push(ring, head, (size_t)(at - head));
}

static void qsi_push_frame(qsi_ring *ring, qsi_contents contents, size_t tuned, uint32_t lost_frames) {
    static const uint8_t section[2] = {QSI_SECTION, 0};
    qsi_push_head(ring, tuned + contents.bytes, lost_frames, contents.lost);
    qsi_ring_push(ring, qsi_book.tables->tuned, tuned);
    for (int i = 0; i < qsi_now.lanes; i++) {
        if (i > 0) qsi_ring_push(ring, section, 2);
        for (const qsi_chunk *chunk = qsi_lanes[i].first; chunk; chunk = chunk->next) {
            qsi_ring_push(ring, chunk->bytes, chunk->used);
        }
    }
}

/* The time of a ring's oldest frame, and its size. */
static double qsi_oldest_frame(const qsi_ring *ring, size_t *size) {
    uint8_t head[QSI_FRAME_HEAD];
    uint32_t length;
    double seconds;
    qsi_ring_peek(ring, head, sizeof head);
    memcpy(&length, head + 2, 4);
    memcpy(&seconds, head + 6, 8);
    *size = 6 + (size_t)length;
    return seconds;
}

/* Forgets the kept frames that are too old, or in the way of a new one. */
static void qsi_forget_old(qsi_ring *ring, size_t needed) {
    const double step = qsi_now.seconds - qsi_now.newest_seconds;
    if (step > 0) qsi_now.newest_clock += step;
    qsi_now.newest_seconds = qsi_now.seconds;
    while (ring->used > 0) {
        const double age = qsi_now.newest_clock - qsi_now.oldest_clock;
        if (age <= qsi_now.keep_seconds + 1e-6 && needed <= ring->size - ring->used) return;
        size_t size;
        const double gone = qsi_oldest_frame(ring, &size);
        qsi_ring_pop(ring, size);
        if (ring->used == 0) break;
        const double gap = qsi_oldest_frame(ring, &size) - gone;
        if (gap > 0) qsi_now.oldest_clock += gap;
    }
    qsi_now.oldest_clock = 0;
    qsi_now.newest_clock = 0;
}

/* Gives the frame to a sink, or counts it as lost and gives false. */
static bool qsi_deliver(int to, qsi_contents contents, bool last) {
    qsi_sink *sink = &qsi_sinks[to];
    qsi_ring *ring = &sink->ring;
    const size_t tuned = qsi_list_tuned(to);
    const size_t needed = 2 * QSI_LAST_WORD + tuned + contents.bytes;
    if (to == QSI_TO_MEMORY && needed <= ring->size) qsi_forget_old(ring, needed);

    const size_t before = ring->used;
    const bool fits = needed <= ring->size - ring->used;
    if (fits) {
        qsi_push_frame(ring, contents, tuned, sink->lost_frames);
        if (tuned > 0) qsi_note_told(to, false);
        sink->lost_frames = 0;
    } else if (last) {
        /* No later frame will come to carry the count. */
        qsi_push_head(ring, 0, sink->lost_frames, contents.records + contents.lost);
    } else {
        sink->lost_frames++;
    }
    sink->restate = !fits;
    sink->bytes_in += ring->used - before;
    return fits;
}

static void qsi_finish_frame(bool last) {
    if (!QSI_LOAD(qsi_capturing)) return;
    qsi_contents contents = qsi_shut_lanes();
    qsi_lock(&qsi_book_lock);
    qsi_tell_game();
    contents.lost += qsi_book.lost;
    qsi_book.lost = 0;
    qsi_unlock(&qsi_book_lock);

    bool whole = contents.lost == 0;
    for (int to = 0; to < QSI_SINKS; to++) {
        if (qsi_sinks[to].accepting && !qsi_deliver(to, contents, last)) whole = false;
    }
    if (!whole) qsi_now.dropped++;
    qsi_empty_lanes();
}

void qs_frame(double seconds) {
    if (!QSI_LOAD(qsi_session)) return;
    qsi_lock(&qsi_frame_lock);
    if (QSI_LOAD(qsi_session)) {
        qsi_finish_frame(false);
        qsi_now.serial++;
        if (qsi_finite(seconds)) qsi_now.seconds = seconds;

        qsi_lock(&qsi_book_lock);
        qsi_move_sliders();
        qsi_unlock(&qsi_book_lock);

        int wanted = 0;
        for (int to = 0; to < QSI_SINKS; to++) {
            if (qsi_sinks[to].accepting) wanted = 1;
        }
        QSI_STORE(qsi_capturing, wanted);
    }
    qsi_unlock(&qsi_frame_lock);
}

uint64_t qs_dropped(void) {
    if (qsi_control.forked) return 0;
    qsi_lock(&qsi_frame_lock);
    const uint64_t dropped = qsi_now.dropped;
    qsi_unlock(&qsi_frame_lock);
    return dropped;
}

/* ---- The threads of the file and the link ---- */

/* Starts a sink's stream afresh, or with false, ends it. */
static void qsi_accept(qsi_sink *sink, bool accepting) {
    qsi_lock(&qsi_frame_lock);
    sink->accepting = accepting;
    sink->restate = true;
    sink->lost_frames = 0;
    sink->ring.start = 0;
    sink->ring.used = 0;
    sink->bytes_out = sink->bytes_in;
    if (accepting) qsi_note_told((int)(sink - qsi_sinks), true);
    qsi_unlock(&qsi_frame_lock);
}

/* Acts on the whole records in the inbox, and keeps the rest. */
static void qsi_read_inbox(qsi_sink *link) {
    const uint8_t *at = link->inbox;
    size_t left = link->inbox_used;
    for (;;) {
        const size_t skipped = link->inbox_skip < left ? (size_t)link->inbox_skip : left;
        link->inbox_skip -= skipped;
        at += skipped;
        left -= skipped;

        if (left < 2) break;
        const size_t head = at[1] == 255 ? 6 : 2;
        if (left < head) break;
        uint32_t length = at[1];
        if (head == 6) memcpy(&length, at + 2, 4);
        if (at[0] == QSI_SET && length > 8 && length <= 8 + QSI_NAME_BYTES) {
            if (left < head + length) break;
            qsi_ask(at + head, length);
        }
        link->inbox_skip = (uint64_t)head + length;
    }
    memmove(link->inbox, at, left);
    link->inbox_used = left;
}

/* Takes what the app has sent. False if it has gone. */
static bool qsi_hear(qsi_sink *link) {
    for (int round = 0; round < 256; round++) {
        const size_t room = sizeof link->inbox - link->inbox_used;
        const long count = qsi_socket_receive(link->peer, link->inbox + link->inbox_used, room);
        if (count <= 0) return count == 0;
        link->inbox_used += (size_t)count;
        qsi_read_inbox(link);
    }
    return true;
}

/* Writes all of the bytes. False if it cannot, or if the game is closing and has waited enough. */
static bool qsi_send(qsi_sink *sink, const uint8_t *bytes, size_t count) {
    const bool linked = sink == &qsi_sinks[QSI_TO_LINK];
    const int wait_ms = 20;
    while (count > 0) {
        const size_t piece = count < 0x100000 ? count : 0x100000;
        const long sent = linked ? qsi_socket_send(sink->peer, bytes, piece)
                                 : qsi_file_write(sink->file, bytes, piece);
        if (sent == QSI_BROKEN) return false;
        bytes += sent;
        count -= (size_t)sent;
        if (sent > 0) continue;

        if (linked) {
            if (!qsi_hear(sink)) return false;
            if (qsi_socket_wait(sink->peer, wait_ms)) continue;
        } else {
            qsi_file_wait(sink->file, wait_ms);
        }
        if (QSI_LOAD(sink->stopping)) sink->patience_ms -= wait_ms;
        if (sink->patience_ms <= 0) return false;
    }
    return true;
}

/* Sends the book as far as it goes now. It is copied in pieces, since it moves when it grows. */
static bool qsi_send_book(qsi_sink *sink) {
    uint8_t piece[QSI_CHUNK_BYTES];
    qsi_lock(&qsi_book_lock);
    const size_t end = qsi_book.used;
    qsi_unlock(&qsi_book_lock);
    while (sink->book_sent < end) {
        const size_t left = end - sink->book_sent;
        const size_t count = left < sizeof piece ? left : sizeof piece;
        qsi_lock(&qsi_book_lock);
        memcpy(piece, qsi_book.bytes + sink->book_sent, count);
        qsi_unlock(&qsi_book_lock);
        if (!qsi_send(sink, piece, count)) return false;
        sink->book_sent += count;
    }
    return true;
}

static bool qsi_send_opening(qsi_sink *sink) {
    static const uint8_t opening[8] = {'Q', 'R', 'E', 'C', 1, 0, 0, 0};
    sink->book_sent = 0;
    return qsi_send(sink, opening, sizeof opening);
}

/* Sends one stream. True if it ran until the sink was stopped, and all of it went. */
static bool qsi_stream(qsi_sink *sink) {
    if (!qsi_send_opening(sink)) return false;
    for (;;) {
        /* The frames are counted first, so the book that goes ahead of them has all they name. */
        qsi_lock(&qsi_frame_lock);
        const bool stopping = QSI_LOAD(sink->stopping) != 0;
        size_t start = sink->ring.start;
        size_t left = sink->ring.used;
        qsi_unlock(&qsi_frame_lock);
        const bool idle = left < QSI_CHUNK_BYTES;
        if (!qsi_send_book(sink)) return false;

        /* Each piece that goes makes room for the game at once. */
        while (left > 0) {
            size_t count = sink->ring.size - start;
            if (count > left) count = left;
            if (count > 0x40000) count = 0x40000;
            if (!qsi_send(sink, sink->ring.bytes + start, count)) return false;
            left -= count;
            qsi_lock(&qsi_frame_lock);
            qsi_ring_pop(&sink->ring, count);
            sink->bytes_out += count;
            start = sink->ring.start;
            qsi_unlock(&qsi_frame_lock);
        }

        if (stopping) return true;
        if (sink == &qsi_sinks[QSI_TO_LINK] && !qsi_hear(sink)) return false;
        if (idle) qsi_sleep(QSI_NAP_MS);
    }
}

static bool qsi_dial(qsi_sink *link) {
    link->peer = qsi_socket_create();
    if (link->peer == QSI_NO_SOCKET) return false;
    const int on = 1;
    setsockopt(link->peer, IPPROTO_TCP, TCP_NODELAY, (const char *)&on, sizeof on);

    struct sockaddr_in address;
    qsi_address_size size = sizeof address;
    memset(&address, 0, sizeof address);
    address.sin_family = AF_INET;
    address.sin_port = htons(link->port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    bool connected = connect(link->peer, (struct sockaddr *)&address, size) == 0;
    if (!connected && qsi_socket_busy() && qsi_socket_wait(link->peer, 200)) {
        connected = getpeername(link->peer, (struct sockaddr *)&address, &size) == 0;
    }

    /* With no listener, the system may pick the app's port for our end and join us to ourselves. */
    if (connected && getsockname(link->peer, (struct sockaddr *)&address, &size) == 0) {
        connected = address.sin_port != htons(link->port);
    }
    if (!connected) qsi_socket_close(link->peer);
    return connected;
}

/* Closing with a SET unread would reset the connection, and lose the frames still on their way. */
static void qsi_hang_up(qsi_sink *link) {
    const int sending = 1; /* SHUT_WR, which Winsock calls SD_SEND. */
    shutdown(link->peer, sending);
    for (int waited = 0; waited < 250 && qsi_hear(link); waited += 10) qsi_sleep(10);
}

static void qsi_run_link(qsi_sink *link) {
    /* Frames are taken during the first try, so an app that is already there gets them all. */
    for (bool first = true; first || !QSI_LOAD(link->stopping); first = false) {
        if (qsi_dial(link)) {
            if (!first) qsi_accept(link, true);
            link->inbox_used = 0;
            link->inbox_skip = 0;
            if (qsi_stream(link)) qsi_hang_up(link);
            qsi_socket_close(link->peer);
        }
        qsi_accept(link, false);
        for (int waited = 0; waited < 500 && !QSI_LOAD(link->stopping); waited += 25) qsi_sleep(25);
    }
}

static void qsi_run_sink(void *which) {
    qsi_sink *sink = (qsi_sink *)which;
    if (sink == &qsi_sinks[QSI_TO_LINK]) {
        qsi_run_link(sink);
        return;
    }
    const bool written = qsi_stream(sink);
    const bool closed = qsi_file_close(sink->file);
    qsi_lock(&qsi_frame_lock);
    sink->failed = !written || !closed;
    qsi_unlock(&qsi_frame_lock);
    qsi_accept(sink, false);
}

/* ---- Opening and closing ---- */

/* False where taking the lock might hang: in a forked child, or in a signal handler that has
 * interrupted one of our calls. */
static bool qsi_take_control(void) {
    if (qsi_control.forked || qsi_me.locks > 0) return false;
    qsi_lock(&qsi_control_lock);
    return true;
}

static bool qsi_open_session(void) {
    if (QSI_LOAD(qsi_session)) return true;
    qsi_tables *tables = (qsi_tables *)calloc(1, sizeof(qsi_tables));
    if (!tables) return false;
    if (qsi_control.openings++ == 0) {
        for (int i = 0; i < QSI_LANES; i++) qsi_mutex_init(&qsi_lanes[i].lock);
        qsi_system_start();
    }
    qsi_lock(&qsi_frame_lock);
    qsi_lock(&qsi_book_lock);
    qsi_book.tables = tables;
    qsi_book.lost = 0;
    qsi_unlock(&qsi_book_lock);
    qsi_now.dropped = 0;
    qsi_now.seconds = 0;
    QSI_STORE(qsi_session, qsi_control.openings);
    qsi_unlock(&qsi_frame_lock);
    return true;
}

/* Lets its thread send what it holds. False if a write failed. */
static bool qsi_stop_sink(qsi_sink *sink) {
    qsi_lock(&qsi_frame_lock);
    sink->accepting = false;
    QSI_STORE(sink->stopping, 1);
    qsi_unlock(&qsi_frame_lock);
    if (sink->running) qsi_thread_join(sink->thread);

    qsi_lock(&qsi_frame_lock);
    const bool failed = sink->failed;
    uint8_t *bytes = sink->ring.bytes;
    memset(sink, 0, sizeof *sink);
    qsi_unlock(&qsi_frame_lock);
    free(bytes);
    return !failed;
}

static bool qsi_start_sink(qsi_sink *sink) {
    if (!qsi_open_session()) return false;
    sink->ring.size = qsi_control.buffer ? qsi_control.buffer : (size_t)64 << 20;
    sink->ring.bytes = (uint8_t *)malloc(sink->ring.size);
    if (!sink->ring.bytes) return false;
    sink->patience_ms = QSI_PATIENCE_MS;
    qsi_accept(sink, true);
    if (sink == &qsi_sinks[QSI_TO_MEMORY]) return true;
    sink->running = qsi_thread_start(&sink->thread, sink);
    if (sink->running) return true;
    qsi_stop_sink(sink);
    return false;
}

void qs_buffer(size_t bytes) {
    if (!qsi_take_control()) return;
    qsi_control.buffer = (size_t)qsi_clamp((double)bytes, 4096, 1 << 30);
    qsi_unlock(&qsi_control_lock);
}

bool qs_record(const char *path) {
    if (!path || !qsi_take_control()) return false;
    qsi_sink *sink = &qsi_sinks[QSI_TO_FILE];
    qsi_stop_sink(sink);
    const qsi_file file = qsi_file_create(path);
    bool started = false;
    if (file != QSI_NO_FILE) {
        sink->file = file;
        started = qsi_start_sink(sink);
        if (!started) qsi_file_close(file);
    }
    qsi_unlock(&qsi_control_lock);
    return started;
}

/* 0 if the setting is not a port. */
static uint16_t qsi_port(void) {
    const char *setting = qsi_port_setting();
    if (!setting || !*setting) return 47611;
    char *end;
    const long port = strtol(setting, &end, 10);
    while (*end == ' ') end++;
    if (*end || port < 1 || port > 65535) return 0;
    return (uint16_t)port;
}

bool qs_connect(void) {
    if (!qsi_take_control()) return false;
    qsi_sink *link = &qsi_sinks[QSI_TO_LINK];
    if (!link->running) {
        link->port = qsi_port();
        if (link->port != 0) qsi_start_sink(link);
    }
    const bool running = link->running;
    qsi_unlock(&qsi_control_lock);
    return running;
}

bool qs_keep_last(double seconds) {
    if (!(seconds > 0) || !qsi_take_control()) return false;
    qsi_lock(&qsi_frame_lock);
    qsi_now.keep_seconds = seconds;
    qsi_unlock(&qsi_frame_lock);
    qsi_sink *memory = &qsi_sinks[QSI_TO_MEMORY];
    const bool keeping = memory->ring.bytes || qsi_start_sink(memory);
    qsi_unlock(&qsi_control_lock);
    return keeping;
}

/* The kept frames and the open one, copied so that the game can go on while they are written. */
static bool qsi_copy_kept(qsi_ring *copy) {
    const qsi_sink *memory = &qsi_sinks[QSI_TO_MEMORY];
    qsi_lock(&qsi_frame_lock);
    const qsi_contents contents = qsi_shut_lanes();
    const size_t tuned = qsi_list_tuned(QSI_TO_MEMORY);
    copy->size = memory->ring.used + QSI_LAST_WORD + tuned + contents.bytes;
    copy->bytes = (uint8_t *)malloc(copy->size);
    if (copy->bytes) {
        qsi_ring_peek(&memory->ring, copy->bytes, memory->ring.used);
        copy->used = memory->ring.used;
        if (QSI_LOAD(qsi_capturing)) qsi_push_frame(copy, contents, tuned, memory->lost_frames);
    }
    qsi_lock(&qsi_book_lock);
    if (copy->used > 0) qsi_tell_game();
    qsi_unlock(&qsi_book_lock);
    qsi_unlock(&qsi_frame_lock);
    return copy->bytes != NULL;
}

bool qs_save(const char *path) {
    if (!path || !qsi_take_control()) return false;
    qsi_sink out;
    memset(&out, 0, sizeof out);
    out.stopping = 1;
    out.patience_ms = QSI_PATIENCE_MS;
    out.file = QSI_NO_FILE;
    if (qsi_sinks[QSI_TO_MEMORY].ring.bytes && qsi_copy_kept(&out.ring)) {
        out.file = qsi_file_create(path);
    }
    bool saved = false;
    if (out.file != QSI_NO_FILE) {
        /* On a thread of ours, where a failed write raises no signal in the game. */
        if (qsi_thread_start(&out.thread, &out)) {
            qsi_thread_join(out.thread);
            saved = !out.failed;
        } else {
            qsi_file_close(out.file);
        }
    }
    free(out.ring.bytes);
    qsi_unlock(&qsi_control_lock);
    return saved;
}

bool qs_flush(void) {
    if (!qsi_take_control()) return false;
    const qsi_sink *sink = &qsi_sinks[QSI_TO_FILE];
    qsi_lock(&qsi_frame_lock);
    const uint64_t goal = sink->bytes_in;
    while (sink->bytes_out < goal) {
        qsi_unlock(&qsi_frame_lock);
        qsi_sleep(1);
        qsi_lock(&qsi_frame_lock);
    }
    const bool failed = sink->failed;
    qsi_unlock(&qsi_frame_lock);
    qsi_unlock(&qsi_control_lock);
    return !failed;
}

bool qs_close(void) {
    if (!qsi_take_control()) return false;
    qsi_lock(&qsi_frame_lock);
    qsi_finish_frame(true);
    QSI_STORE(qsi_capturing, 0);
    QSI_STORE(qsi_session, 0);
    qsi_unlock(&qsi_frame_lock);

    bool written = true;
    for (int to = 0; to < QSI_SINKS; to++) {
        if (!qsi_stop_sink(&qsi_sinks[to])) written = false;
    }

    qsi_lock(&qsi_book_lock);
    while (qsi_book.spare_chunks) {
        qsi_chunk *chunk = qsi_book.spare_chunks;
        qsi_book.spare_chunks = chunk->next;
        free(chunk);
    }
    free(qsi_book.bytes);
    free(qsi_book.tables);
    memset(&qsi_book, 0, sizeof qsi_book);
    qsi_unlock(&qsi_book_lock);
    qsi_unlock(&qsi_control_lock);
    return written;
}

static void qsi_at_exit(void) { qs_close(); }

#ifndef _WIN32
/* A child has none of our threads, and perhaps a lock that one of them held. */
static void qsi_after_fork(void) {
    if (QSI_LOAD(qsi_session)) qsi_control.forked = true;
    QSI_STORE(qsi_capturing, 0);
    QSI_STORE(qsi_session, 0);
}
#endif

#endif /* QS_IMPLEMENTATION */
