/* A game that does what each line of its input says, and answers with a line. Game.cs and game.rs
 * do the same with the other clients. */
#define _POSIX_C_SOURCE 200809L
#define QS_IMPLEMENTATION
#include "quarterstep_link.h"

/* The two headers must get on in one file. */
#include "quarterstep.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { WORKERS = 8, HUGE_TEXT = 100000 };

static int count;

static void script(void) {
    for (int i = 0; i < 120; i++) {
        qs_frame(i / 60.0);
        const float speed = qs_tune("walk.speed", 5, 0, 10);
        qs_actor("player");
        qs_position(0.25 * i, 1, -0.125 * i);
        qs_number("rope", 0.5 * i);
        qs_number("speed", speed);
        qs_vector("velocity", 15, 0, -7.5);
        qs_state("mode", i < 60 ? "ground" : "swing");
        qs_push("Find anchor");
        qs_value("distance", i);
        qs_line(0.25 * i, 1, 0, 0, 5, 0);
        qs_pop();
        if (i == 30) qs_log(QS_NOTE, "jumped");
        if (40 <= i && i < 80) {
            qs_actor("drone");
            qs_position(0, 3, 0.5 * i);
        }
    }
}

/* Each call that the script leaves out. */
static void everything(void) {
    const float points[] = {0, 0, 0, 0, 900, 0, 900, 0, 0};
    const uint32_t triangle[] = {0, 1, 2};
    const double placement[] = {2, 0, 0, 0, 2, 0, 0, 0, 2, -100, -100, 0};
    const qs_hit hit = {"floor", {100, 200, 0}, {0, 0, 1}};
    qs_title("Everything");
    qs_axes(QS_UNREAL);
    const uint32_t mesh = qs_mesh(points, 3, triangle, 1);
    qs_level(mesh, "floor", placement);
    qs_unit("fuel", "kg");
    for (int i = 0; i < 3; i++) {
        qs_frame(i / 60.0);
        qs_slider("grip", "More turns tighter.", QS_NUMBER, 0.1f, 0, 0.7f);
        qs_tune_int("jumps", 2, 1, 5);
        qs_tune_bool("glide", true);
        qs_actor("hero");
        qs_position(i < 2 ? 100 : 900, 200, 300);
        if (i == 2) qs_teleported();
        qs_rotation(0, 0, 1, 0);
        qs_place("target", 400, 500, 600);
        qs_number("fuel", 7);
        qs_push("Look down");
        qs_vector_value("down", 0, 0, -1);
        qs_text_value("surface", "ice");
        qs_cast("Ground", 100, 200, 300, 100, 200, -100, 0, &hit);
        qs_cast("Ceiling", 100, 200, 300, 100, 200, 700, 25, NULL);
        qs_summary(QS_GREEN, "landed");
        qs_pop();
        qs_log(QS_WARNING, "low fuel");
        qs_colour(QS_RED);
        qs_point(1, 2, 3);
        qs_arrow(1, 2, 3, 4, 5, 6);
        qs_label(1, 2, 3, "here");
        qs_solid(true);
        qs_sphere(1, 2, 3, 4);
        qs_capsule(1, 2, 3, 4, 5, 6, 7);
        qs_box(1, 2, 3, 4, 5, 6, 0, 0, 0, 1);
        qs_show_mesh(mesh, placement);
        qs_solid(false);
    }
}

static void awkward(void) {
    static char huge[2 * HUGE_TEXT + 1];
    for (int i = 0; i < HUGE_TEXT; i++) memcpy(huge + 2 * i, "\xc3\xa9", 2);
    const float points[] = {0, 0, 0, 0, 1, 0, 1, 0, 0};
    const uint32_t past_the_end[] = {0, 1, 3};
    qs_frame(1);
    qs_frame(NAN);
    const uint32_t broken = qs_mesh(points, 3, past_the_end, 1);
    qs_level(broken, NULL, NULL);
    qs_show_mesh(broken, NULL);
    qs_tune(NULL, 1, 0, 2);
    qs_tune("unset", NAN, 0, 2);
    qs_tune("backwards", 9, 2, -2);
    qs_pop();
    qs_actor(NULL);
    qs_state(NULL, NULL);
    qs_log(QS_NOTE, NULL);
    qs_actor(huge);
    qs_number(huge, 1);
    qs_log(QS_NOTE, huge);
    qs_push("Never popped");
}

static void frames(int how_many, int lines) {
    for (int i = 0; i < how_many; i++) {
        qs_frame(count / 60.0);
        qs_number("count", count);
        qs_number("speed", qs_tune("walk.speed", 5, 0, 10));
        for (int line = 0; line < lines; line++) qs_line(line, 0, 0, line, 1, 0);
        count++;
    }
}

/* From one buffer, so that only their content tells them apart. */
static void names(int how_many) {
    char name[16];
    for (int i = 0; i < how_many; i++) {
        snprintf(name, sizeof name, "n%d", i);
        qs_value(name, i);
    }
}

static void *work(void *which) {
    const int id = *(const int *)which;
    char name[16];
    snprintf(name, sizeof name, "worker%d", id);
    qs_actor(name);
    qs_colour(id + 1);
    qs_push(name);
    for (int i = 0; i < 500; i++) qs_point(id, i, qs_tune("walk.speed", 5, 0, 10));
    qs_pop();
    return NULL;
}

/* New threads in each round. In a storm the game does not wait for them before it goes on. */
static void threads(int rounds, const char *storm_file) {
    pthread_t workers[WORKERS];
    int ids[WORKERS];
    for (int round = 0; round < rounds; round++) {
        frames(1, 0);
        for (int id = 0; id < WORKERS; id++) {
            ids[id] = id;
            if (pthread_create(&workers[id], NULL, work, &ids[id]) != 0) abort();
            if (storm_file) frames(3, 1);
        }
        if (storm_file) {
            qs_save(storm_file);
            qs_close();
            qs_keep_last(1);
        }
        for (int id = 0; id < WORKERS; id++) pthread_join(workers[id], NULL);
    }
}

static bool obey(const char *command, const char *rest) {
    char *after;
    const int number = (int)strtol(rest, &after, 10);
    if (!strcmp(command, "record")) return qs_record(rest);
    if (!strcmp(command, "connect")) return qs_connect();
    if (!strcmp(command, "keep")) return qs_keep_last(number);
    if (!strcmp(command, "save")) return qs_save(rest);
    if (!strcmp(command, "flush")) return qs_flush();
    if (!strcmp(command, "close")) return qs_close();
    if (!strcmp(command, "listening")) return qs_listening();

    if (!strcmp(command, "buffer")) qs_buffer((size_t)number);
    else if (!strcmp(command, "actor")) qs_actor(rest);
    else if (!strcmp(command, "script")) script();
    else if (!strcmp(command, "everything")) everything();
    else if (!strcmp(command, "awkward")) awkward();
    else if (!strcmp(command, "frames")) frames(number, atoi(after));
    else if (!strcmp(command, "rewind")) count = 0;
    else if (!strcmp(command, "names")) names(number);
    else if (!strcmp(command, "threads")) threads(number, NULL);
    else if (!strcmp(command, "storm")) threads(40, rest);
    else abort();
    return true;
}

int main(void) {
    char line[4096];
    while (fgets(line, sizeof line, stdin)) {
        line[strcspn(line, "\n")] = 0;
        char *rest = line + strcspn(line, " ");
        if (*rest) *rest++ = 0;
        if (!strcmp(line, "sliders")) {
            printf("%g ", (double)qs_tune("walk.speed", 5, 0, 10));
            printf("%d ", qs_tune_int("jumps", 2, 1, 5));
            puts(qs_tune_bool("glide", true) ? "true" : "false");
        } else if (!strcmp(line, "dropped")) {
            printf("%d\n", (int)qs_dropped());
        } else {
            puts(obey(line, rest) ? "true" : "false");
        }
        fflush(stdout);
    }
    return 0;
}
