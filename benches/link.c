/* What the C client costs the game's thread. From the project's folder:
 *
 *     cc -O2 -pthread -I clients/c benches/link.c -o target/link && target/link target/link.qrec
 *
 * It exits with 1 if a figure is over its budget.
 */
#define _POSIX_C_SOURCE 200809L
#define QS_IMPLEMENTATION
#include "quarterstep_link.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { CALLS_A_FRAME = 200, FRAMES = 2000, ROUNDS = 9 };

static int over_budget;

static void lines(double x) {
    for (int i = 0; i < CALLS_A_FRAME; i++) qs_line(x, i, 0, x, i, 1);
}

static void numbers(double x) {
    for (int i = 0; i < CALLS_A_FRAME; i++) qs_number("rope_length", x);
}

static void tunes(double x) {
    for (int i = 0; i < CALLS_A_FRAME; i++) qs_tune("walk.speed", x, 0, 10);
}

static void actors(double x) {
    for (int i = 0; i < CALLS_A_FRAME; i++) qs_actor(x < 0 ? "drone" : "player");
}

static double thread_nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static int ascending(const void *a, const void *b) {
    const double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

/* The median round's time for one call, with its share of qs_frame. */
static double nanoseconds_a_call(void (*calls)(double)) {
    static int frame;
    double rounds[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        const double start = thread_nanoseconds();
        for (int i = 0; i < FRAMES; i++) {
            qs_frame(frame++ / 60.0);
            calls(i);
        }
        rounds[round] = (thread_nanoseconds() - start) / (FRAMES * CALLS_A_FRAME);
        qs_flush();
    }
    qsort(rounds, ROUNDS, sizeof rounds[0], ascending);
    return rounds[ROUNDS / 2];
}

/* A budget of 0 is none. */
static void report(const char *what, double figure, const char *unit, double budget) {
    const int over = budget > 0 && figure >= budget;
    printf("%-40s %6.1f %s%s\n", what, figure, unit, over ? "  OVER BUDGET" : "");
    over_budget |= over;
}

/* Holds a port on which nobody listens, and points the client at it. */
static int reserve_port(void) {
    struct sockaddr_in address = {0};
    socklen_t size = sizeof address;
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    const int held = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(held, (struct sockaddr *)&address, size) != 0) return 0;
    if (getsockname(held, (struct sockaddr *)&address, &size) != 0) return 0;
    char port[8];
    snprintf(port, sizeof port, "%d", ntohs(address.sin_port));
    return setenv("QUARTERSTEP_PORT", port, 1) == 0;
}

int main(int count, char **arguments) {
    if (count != 2) {
        fputs("Name a file to record to. It is deleted afterwards.\n", stderr);
        return 2;
    }
    const char *path = arguments[1];
    report("A line, never opened", nanoseconds_a_call(lines), "ns", 2);

    if (!reserve_port() || !qs_connect()) return 2;
    do {
        poll(NULL, 0, 1);
        qs_frame(0);
    } while (qs_listening());
    report("A line, waiting for the app", nanoseconds_a_call(lines), "ns", 2);
    report("qs_actor, waiting for the app", nanoseconds_a_call(actors), "ns", 0);
    report("qs_tune", nanoseconds_a_call(tunes), "ns", 0);
    qs_close();

    if (!qs_record(path)) return 2;
    report("A line, recorded", nanoseconds_a_call(lines), "ns", 50);
    struct stat file;
    if (!qs_close() || stat(path, &file) != 0) return 2;
    report("A line, in the file", (double)file.st_size / (ROUNDS * FRAMES * CALLS_A_FRAME), "bytes", 32);
    report("Frames dropped", (double)qs_dropped(), "", 1);

    if (!qs_record(path)) return 2;
    report("A number, recorded", nanoseconds_a_call(numbers), "ns", 0);
    qs_close();
    remove(path);

    if (!qs_keep_last(30)) return 2;
    report("A line, kept in memory", nanoseconds_a_call(lines), "ns", 50);
    return over_budget;
}
