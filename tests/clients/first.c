/* The least that gives a picture. Another header comes first, as in any game, and it never closes. */
#include <stdio.h>

#define QS_IMPLEMENTATION
#include "quarterstep_link.h"

int main(void) {
    qs_record("run.qrec");
    for (int i = 0; i < 60; i++) {
        qs_frame(i / 60.0);
        qs_position(0.125 * i, 1, 0);
    }
    return 0;
}
