/* A very small game that records itself. It has a common bug: it tests only where a move ends, so
 * one long frame carries a dash through a thin wall.
 *
 *     cc -std=c99 -pthread -I clients/c examples/vault.c -o vault
 *     ./vault run.qrec      plays once, as fast as it can, into a file
 *     ./vault               plays over and over in real time, for the live link
 */
#define _POSIX_C_SOURCE 200809L
#define QS_IMPLEMENTATION
#include "quarterstep_link.h"

#include <stdio.h>
#include <time.h>

#define ROUND_SECONDS 4.6
#define RADIUS 0.35
#define HEIGHT 1.7
#define WALL_X 8.0
#define WALL_HALF 0.05
#define COINS 5

typedef struct Game {
    /* The runner's feet. It moves only along X. */
    double x;
    bool has_coin[COINS];
    bool has_loaded_vault;
} Game;

static const double COIN_X[COINS] = {2.0, 3.2, 4.4, 10.2, 11.4};

static void add_box(uint32_t cube, const char *name, double x, double y, double z, double half_x,
                    double half_y, double half_z) {
    const double placement[12] = {half_x, 0, 0, 0, half_y, 0, 0, 0, half_z, x, y, z};
    qs_level(cube, name, placement);
}

static void describe_level(void) {
    static const float corners[] = {-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
                                    -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
    static const uint32_t triangles[] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6, 0, 1, 4, 1, 5, 4,
                                         2, 6, 3, 3, 6, 7, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    const uint32_t cube = qs_mesh(corners, 8, triangles, 12);
    add_box(cube, "Floor", 6.5, -0.25, 0, 7.5, 0.25, 1.2);
    add_box(cube, "Vault door", WALL_X, 1.3, 0, WALL_HALF, 1.3, 1.2);
}

/* The player runs up, dashes at the door, backs off, and tries again. */
static const char *choose_move(double time, double *velocity) {
    const double run_speed = qs_slider("run.speed", "In metres a second.", QS_NUMBER, 4, 1, 8);
    const double dash_speed = qs_slider("dash.speed", "In metres a second.", QS_NUMBER, 14, 5, 30);
    *velocity = 0;
    if ((time > 1.6 && time < 1.9) || (time > 3.1 && time < 3.4)) {
        *velocity = dash_speed;
        return "dash";
    }
    if ((time > 0.2 && time <= 1.6) || (time >= 3.4 && time < 3.8)) {
        *velocity = run_speed;
        return "run";
    }
    if (time > 2.2 && time < 2.7) {
        *velocity = -run_speed;
        return "run";
    }
    return "stand";
}

static void draw_body(double x) {
    qs_capsule(x, RADIUS, 0, x, HEIGHT - RADIUS, 0, RADIUS);
}

/* Returns where the move ends. */
static double move(double from, double distance) {
    const double to = from + distance;
    const double near_side = WALL_X - WALL_HALF - RADIUS;
    const double far_side = WALL_X + WALL_HALF + RADIUS;

    qs_push("Move");
    qs_value("distance", distance);
    qs_colour(QS_ORANGE);
    draw_body(from);
    qs_arrow(from, 0.5 * HEIGHT, 0, distance, 0, 0);
    qs_pop();

    /* The bug, and its cure. */
    const char *doc = "Tests the whole of a move, and not only its end.";
    const bool sweeps = qs_slider("move.sweep", doc, QS_SWITCH, 0, 0, 1) != 0;
    const bool ends_in_door = to > near_side && to < far_side;
    const bool crosses_door = from <= near_side && to > near_side;
    const bool is_blocked = sweeps ? crosses_door : ends_in_door;

    qs_push(sweeps ? "Sweep to the end" : "Overlap at the end");
    qs_summary(is_blocked ? QS_GREEN : QS_GREY, is_blocked ? "touches the door" : "clear");
    qs_colour(is_blocked ? QS_GREEN : QS_BLUE);
    draw_body(to);
    qs_pop();

    if (!is_blocked) {
        return to;
    }
    return from <= near_side ? near_side : far_side;
}

static void update_coins(Game *game) {
    for (int coin = 0; coin < COINS; coin++) {
        if (!game->has_coin[coin] && game->x > COIN_X[coin] - RADIUS) {
            game->has_coin[coin] = true;
            qs_log(QS_NOTE, "Picked up a coin");
        }
    }
    qs_colour(QS_YELLOW);
    for (int coin = 0; coin < COINS; coin++) {
        if (!game->has_coin[coin]) {
            char name[16];
            snprintf(name, sizeof name, "coin %d", coin + 1);
            qs_actor(name);
            qs_position(COIN_X[coin], 0.9, 0);
            qs_sphere(COIN_X[coin], 0.9, 0, 0.18);
        }
    }
}

static void update(Game *game, double time, double dt) {
    qs_actor("player");
    qs_solid(false);
    double velocity = 0;
    qs_state("mode", choose_move(time, &velocity));
    const double before = game->x;
    game->x = move(before, velocity * dt);
    qs_position(game->x, 0, 0);
    qs_number("moved", game->x - before);

    qs_solid(true);
    qs_colour(QS_WHITE);
    draw_body(game->x);
    update_coins(game);
}

/* Frames are a little uneven, and the one that loads the vault's contents is long. */
static double frame_length(Game *game, double time, int frame) {
    if (time > 3.15 && !game->has_loaded_vault) {
        game->has_loaded_vault = true;
        return 0.125;
    }
    return 0.0145 + 0.001 * (frame * 7 % 5);
}

/* Returns the game's clock at the end. */
static double play_round(double start, bool in_real_time) {
    Game game = {0};
    double time = 0;
    for (int frame = 0; time < ROUND_SECONDS; frame++) {
        const double dt = frame_length(&game, time, frame);
        time += dt;
        qs_frame(start + time);
        qs_actor("player");
        if (frame == 0 && start > 0) {
            qs_teleported();
        }
        if (dt > 0.1) {
            qs_log(QS_WARNING, "Loading the vault took 125 ms");
        }
        update(&game, time, dt);
        if (in_real_time) {
            const struct timespec pause = {0, (long)(dt * 1e9)};
            nanosleep(&pause, NULL);
        }
    }
    return start + time;
}

int main(int count, char **arguments) {
    const bool is_live = count < 2;
    qs_title("Vault");
    if (!(is_live ? qs_connect() : qs_record(arguments[1]))) {
        fprintf(stderr, "cannot start to record\n");
        return 1;
    }
    describe_level();
    qs_unit("moved", "m");

    double clock = play_round(0, is_live);
    while (is_live) {
        clock = play_round(clock, true);
    }
    return qs_close() ? 0 : 1;
}
