/* A runner who can jump. Save a change, and it is built and the whole take is made again. */
#include <math.h>

#include "quarterstep.h"

/* Quarterstep sets these before every call. */
static struct {
    float run_speed, jump_speed, gravity;
} params;
static struct {
    qsm_vec3 move;
    bool jump;
} input;

/* All that changes goes in here. */
typedef struct Runner {
    qsm_vec3 position, velocity;
    float travelled;
    bool grounded;
} Runner;

static float run_speed_of(const Runner *runner) {
    return sqrtf(runner->velocity.x * runner->velocity.x + runner->velocity.z * runner->velocity.z);
}

static void init(void *state, qsm_context *cx) {
    Runner *runner = state;
    runner->position = cx->start;
    runner->grounded = true;
}

static void step(void *state, qsm_context *cx) {
    Runner *runner = state;
    float rise = runner->grounded ? 0 : runner->velocity.y;
    if (runner->grounded && input.jump) {
        rise = params.jump_speed;
        runner->grounded = false;
    }
    runner->velocity = qsm_v3(input.move.x * params.run_speed, rise, -input.move.y * params.run_speed);
    runner->travelled += run_speed_of(runner) * cx->dt;

    /* Half of gravity before the move and half after gives the same arc at any tick rate. */
    const float pull = runner->grounded ? 0 : params.gravity * cx->dt / 2;
    runner->velocity.y -= pull;
    qsm_slide(cx, NULL, &runner->position, &runner->velocity);
    runner->velocity.y -= pull;

    /* Follow the floor down slopes and steps, but never out of a jump. */
    if (runner->grounded || runner->velocity.y <= 0) {
        const float depth = runner->grounded ? 0.3f : 0;
        runner->grounded = qsm_snap(cx, NULL, &runner->position, depth, NULL);
    }
}

static void record(void *state, qsm_context *cx) {
    const Runner *runner = state;
    qsm_channel_position(cx, "position", runner->position);
    qsm_channel_vector(cx, "velocity", runner->velocity, "m/s");
    qsm_channel(cx, "grounded", runner->grounded, NULL);
}

static void draw(void *state, qsm_context *cx) {
    const Runner *runner = state;
    const qsm_vec3 forward = qsm_v3(runner->velocity.x, 0, runner->velocity.z);
    const char *motion = runner->grounded ? "run" : "fall";
    qsm_mannequin(cx, runner->position, forward, qsm_v3(0, 1, 0), motion, run_speed_of(runner), runner->travelled / 2.7f);
}

QSM_MECHANIC(it) {
    it->state_size = sizeof(Runner);
    it->init = init;
    it->step = step;
    it->record = record;
    it->draw = draw;
    qsm_number(it, "run_speed", &params.run_speed, 5, 0, 12, "m/s", "More jumps further.");
    qsm_number(it, "jump_speed", &params.jump_speed, 8, 0, 16, "m/s", "More jumps higher.");
    qsm_number(it, "gravity", &params.gravity, 20, 1, 60, "m/s^2", "More lands sooner.");
    qsm_stick(it, "move", &input.move, NULL, "Runs along +X and along -Z.");
    qsm_button(it, "jump", &input.jump, NULL, "Jumps from the ground.");
}
