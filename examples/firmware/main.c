/* Firmware for a Cortex-M4: test the fitted formula, and count its work beside the textbook's. */
#include "board.h"
#include "steinhart.h"
#include "thermistor.h"

enum { FIRST_CODE = 260, LAST_CODE = 3700 };

static volatile float celsius;

static float nothing(const float x[1]) { return x[0]; }

/* The mean over every reading. */
__attribute__((noipa)) static uint32_t instructions_in(float convert(const float[1])) {
    const uint32_t start = instructions(), readings = LAST_CODE - FIRST_CODE + 1;
    for (int code = FIRST_CODE; code <= LAST_CODE; code++) celsius = convert((float[]){(float)code});
    return (instructions() - start + readings / 2) / readings;
}

static void report(const char *name, float convert(const float[1])) {
    print(name);
    print_number(instructions_in(convert) - instructions_in(nothing));
    print(" instructions\n");
}

int main(void) {
    const int failures = thermistor_self_test();
    print(failures ? "self-test FAILED\n" : "self-test passed\n");
    report("fitted formula: ", thermistor);
    report("Steinhart-Hart with logf: ", steinhart);
    return failures;
}
