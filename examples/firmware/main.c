/* Bare-metal firmware for a Cortex-M4: run the model's self-test, and convert one reading. */
#include <stdint.h>

#include "thermistor.h"

enum { WRITE_TEXT = 0x04, EXIT = 0x18 };              /* semihosting: requests to the debugger */
enum { FINISHED = 0x20026, RUNTIME_ERROR = 0x20023 }; /* and the reasons for an exit */

static void ask_host(uint32_t request, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = request;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

static volatile uint16_t adc = 2048; /* stands in for the ADC's data register */

__attribute__((noinline)) static int works(void) {
    const float inputs[1] = {(float)adc};
    const float celsius = thermistor(inputs);
    return thermistor_self_test() == 0 && celsius > 24.5f && celsius < 25.5f;
}

extern uint32_t data_in_flash[], data_start[], data_end[], bss_end[], stack_top[]; /* memory.ld */

void reset(void) {
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; /* switch the FPU on */
    __asm__ volatile("dsb; isb" ::: "memory");
    const uint32_t *initial = data_in_flash;
    for (uint32_t *word = data_start; word < bss_end; word++) *word = word < data_end ? *initial++ : 0;

    const int passed = works();
    ask_host(WRITE_TEXT, (uintptr_t)(passed ? "self-test passed\n" : "self-test FAILED\n"));
    ask_host(EXIT, passed ? FINISHED : RUNTIME_ERROR);
    for (;;) {}
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*start)(void);
} VECTORS = {stack_top, reset};
