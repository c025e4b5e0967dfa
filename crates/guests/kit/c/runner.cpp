// A runner who can jump. Save a change, and it is built and the whole take is made again.
#include <cmath>
#include <new>

#include "quarterstep.h"

namespace {

// Quarterstep sets these before every call.
struct Params {
    float run_speed = 5;
    float jump_speed = 8;
    float gravity = 20;
} params;

struct Input {
    qsm_vec3 move{};
    bool jump = false;
} input;

// All that changes goes in here. Its bytes are copied, so it holds no pointer.
struct Runner {
    qsm_vec3 position{};
    qsm_vec3 velocity{};
    float travelled = 0;
    bool grounded = true;

    float run_speed() const { return std::sqrt(velocity.x * velocity.x + velocity.z * velocity.z); }

    void step(qsm_context *cx) {
        float rise = grounded ? 0 : velocity.y;
        if (grounded && input.jump) {
            rise = params.jump_speed;
            grounded = false;
        }
        velocity = {input.move.x * params.run_speed, rise, -input.move.y * params.run_speed};
        travelled += run_speed() * cx->dt;

        // Half of gravity before the move and half after gives the same arc at any tick rate.
        const float pull = grounded ? 0 : params.gravity * cx->dt / 2;
        velocity.y -= pull;
        qsm_slide(cx, nullptr, &position, &velocity);
        velocity.y -= pull;

        // Follow the floor down slopes and steps, but never out of a jump.
        if (grounded || velocity.y <= 0) {
            const float depth = grounded ? 0.3f : 0;
            grounded = qsm_snap(cx, nullptr, &position, depth, nullptr);
        }
    }

    void record(qsm_context *cx) const {
        qsm_channel_position(cx, "position", position);
        qsm_channel_vector(cx, "velocity", velocity, "m/s");
        qsm_channel(cx, "grounded", grounded, nullptr);
    }

    void draw(qsm_context *cx) const {
        const qsm_vec3 forward{velocity.x, 0, velocity.z};
        const qsm_vec3 up{0, 1, 0};
        qsm_mannequin(cx, position, forward, up, grounded ? "run" : "fall", run_speed(), travelled / 2.7f);
    }
};

}  // namespace

QSM_MECHANIC(it) {
    it->state_size = sizeof(Runner);
    it->init = [](void *state, qsm_context *cx) { new (state) Runner{cx->start}; };
    it->step = [](void *state, qsm_context *cx) { static_cast<Runner *>(state)->step(cx); };
    it->record = [](void *state, qsm_context *cx) { static_cast<Runner *>(state)->record(cx); };
    it->draw = [](void *state, qsm_context *cx) { static_cast<Runner *>(state)->draw(cx); };
    qsm_number(it, "run_speed", &params.run_speed, params.run_speed, 0, 12, "m/s", "More jumps further.");
    qsm_number(it, "jump_speed", &params.jump_speed, params.jump_speed, 0, 16, "m/s", "More jumps higher.");
    qsm_number(it, "gravity", &params.gravity, params.gravity, 1, 60, "m/s^2", "More lands sooner.");
    qsm_stick(it, "move", &input.move, nullptr, "Runs along +X and along -Z.");
    qsm_button(it, "jump", &input.jump, nullptr, "Jumps from the ground.");
}
