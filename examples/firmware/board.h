/* The little that a program needs from QEMU's Cortex-M board. */
#include <stdint.h>

/* The program: 0 is success. */
int main(void);

void print(const char *text);
void print_number(uint32_t number);

/* How many instructions have run, to the nearest 40. QEMU needs `-icount shift=0` for this. */
uint32_t instructions(void);
