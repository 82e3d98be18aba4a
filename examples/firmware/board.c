#include "board.h"

enum { WRITE_TEXT = 0x04, EXIT = 0x18 };              /* semihosting: requests to the debugger */
enum { FINISHED = 0x20026, RUNTIME_ERROR = 0x20023 }; /* and the reasons for an exit */
enum { CONTROL, RELOAD, CURRENT };                    /* SysTick's registers */
enum { MOST_TICKS = 0xFFFFFF, NANOSECONDS_PER_TICK = 40 };

static volatile uint32_t *const SYSTICK = (volatile uint32_t *)0xE000E010;

static void ask_host(uint32_t request, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = request;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text) { ask_host(WRITE_TEXT, (uintptr_t)text); }

void print_number(uint32_t number) {
    if (number >= 10) print_number(number / 10);
    const char digit[] = {(char)('0' + number % 10), 0};
    print(digit);
}

/* QEMU's clock moves one nanosecond for each instruction. */
uint32_t instructions(void) { return (-SYSTICK[CURRENT] & MOST_TICKS) * NANOSECONDS_PER_TICK; }

extern uint32_t data_in_flash[], data_start[], data_end[], bss_end[], stack_top[]; /* memory.ld */

void reset(void) {
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20; /* switch the FPU on */
    __asm__ volatile("dsb; isb" ::: "memory");
    const uint32_t *initial = data_in_flash;
    for (uint32_t *word = data_start; word < bss_end; word++) *word = word < data_end ? *initial++ : 0;
    SYSTICK[RELOAD] = MOST_TICKS;
    SYSTICK[CONTROL] = 5; /* on, at the processor's clock */

    ask_host(EXIT, main() ? RUNTIME_ERROR : FINISHED);
    for (;;) {}
}

__attribute__((section(".vectors"), used)) static const struct {
    uint32_t *stack;
    void (*start)(void);
} VECTORS = {stack_top, reset};
