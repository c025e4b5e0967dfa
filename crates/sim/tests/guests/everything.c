/* Uses every call of the header, as C and as C++. */
#include "quarterstep.h"

static float amount, lift;
static int tries, way;
static bool is_on, fire;
static qsm_vec3 wind, anchor, stick, fly;

static void init(void *state, qsm_context *cx) {
    *(qsm_vec3 *)state = cx->start;
    qsm_label(cx, cx->start, "Born", QSM_WHITE);
}

static void ask(qsm_context *cx) {
    const qsm_vec3 down = qsm_v3(0, -3, 0);
    const qsm_vec3 ways[2] = {{0, 1, 0}, {0, -1, 1}};
    const qsm_body ball = {0.5f, 0, {0, 1, 0}, 46};
    qsm_vec3 position = qsm_v3(0, 0.02f, 0);
    qsm_vec3 velocity = qsm_v3(6, -6, 0);
    qsm_hit hits[100];

    qsm_ray(cx, qsm_v3(0, 2, 0), down, 5, hits);
    qsm_channel(cx, "ray", hits[0].distance, "m");
    qsm_sweep_sphere(cx, qsm_v3(0, 2, 0), 0.5f, down, 5, hits);
    qsm_channel(cx, "sphere", hits[0].distance, "m");
    qsm_sweep_capsule(cx, qsm_v3(0, 2, 0), qsm_v3(1, 1.5f, 0), 0.25f, down, 5, hits);
    qsm_channel(cx, "capsule", hits[0].distance, "m");
    qsm_channel(cx, "even", (float)qsm_fan(cx, qsm_v3(0, 1, 0), 0, NULL, 100, 2, hits), NULL);
    qsm_fan(cx, qsm_v3(0, 1, 0), 0, ways, 2, 5, hits);
    qsm_channel(cx, "index", (float)hits[0].index, NULL);
    qsm_overlap(cx, qsm_v3(3, 0.2f, 1), qsm_v3(3, 0.2f, 1), 0.5f, hits, 1);
    qsm_channel(cx, "overlap", hits[0].distance, "m");
    qsm_closest(cx, qsm_v3(0, 0.7f, 0), 1, hits);
    qsm_channel_vector(cx, "normal", hits[0].face_normal, NULL);
    qsm_channel_vector(cx, "floor", qsm_slide(cx, &ball, &position, &velocity).floor, NULL);
    qsm_channel_vector(cx, "left", velocity, "m/s");
    position.y = 0.3f;
    qsm_snap(cx, NULL, &position, 0.5f, NULL);
    qsm_channel_vector(cx, "snapped", position, "m");
}

static void step(void *state, qsm_context *cx) {
    qsm_push(cx, "Ask");
    ask(cx);
    qsm_value(cx, "amount", amount, "m");
    qsm_value_vector(cx, "wind", wind);
    qsm_summary(cx, "asked", QSM_GREEN);
    qsm_pop(cx);
    qsm_print(cx, "at %.2f s", cx->time);

    *(qsm_vec3 *)state = anchor;
    qsm_channel_position(cx, "position", anchor);
    qsm_channel(cx, "sum", amount + (float)tries + (is_on ? 100.0f : 0.0f) + wind.z, NULL);
    qsm_channel_state(cx, "way", way == 1 ? "bounce" : "slide");
    qsm_channel_vector(cx, "held", qsm_v3(lift + stick.y, fly.z, fire ? 1.0f : 0.0f), NULL);
    qsm_channel(cx, "random", qsm_random(cx), NULL);
    if (fire) {
        qsm_finding(cx, "misfire", "It fired.", "held");
    }
}

static void draw(void *state, qsm_context *cx) {
    const qsm_vec3 a = *(qsm_vec3 *)state;
    const qsm_vec3 b = qsm_v3(0, 1, 0);
    const qsm_vec3 corners[3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const qsm_quat upright = {0, 0, 0, 1};
    const float heat[2] = {1, 2};
    qsm_point(cx, a, QSM_PINK);
    cx->layer = "rope";
    qsm_line(cx, a, b, QSM_YELLOW);
    cx->layer = NULL;
    qsm_arrow(cx, a, b, QSM_RED);
    qsm_sphere(cx, a, 1, QSM_RED);
    qsm_capsule(cx, a, b, 1, QSM_RED);
    qsm_label(cx, a, "Here", QSM_RED);
    qsm_polygon(cx, corners, 3, QSM_RED);
    qsm_limb(cx, a, b, 1, QSM_RED);
    qsm_block(cx, a, b, upright, QSM_RED);
    qsm_mannequin(cx, a, a, b, "wave", 0, 0.5f);
    qsm_camera(cx, a, b, b, 50);
    qsm_map(cx, "Heat", heat, 2, 1, "m");
}

QSM_MECHANIC(it) {
    it->title = "All of it";
    it->state_size = sizeof(qsm_vec3);
    it->init = init;
    it->step = step;
    it->draw = draw;
    qsm_number(it, "air.amount", &amount, 0.1f, 0.1f, 1, "m", "How much.");
    qsm_whole(it, "tries", &tries, 3, 1, 8, NULL);
    qsm_vector(it, "air.wind", &wind, qsm_v3(0, 0, 20), -50, 50, "m/s", NULL);
    qsm_switch(it, "is_on", &is_on, true, NULL);
    qsm_choice(it, "way", &way, 1, "slide bounce", NULL);
    qsm_place(it, "anchor", &anchor, qsm_v3(1, 2, 3), NULL);
    qsm_axis(it, "lift", &lift, "Q E", NULL);
    qsm_stick(it, "move", &stick, NULL, NULL);
    qsm_stick3(it, "fly", &fly, NULL, NULL);
    qsm_button(it, "fire", &fire, "F", NULL);
    qsm_layer(it, "rope", "Rope", QSM_YELLOW, NULL);
    qsm_finding_kind(it, "misfire");
}
