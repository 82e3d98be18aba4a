/* Arm's MPS2 board with the AN386 image, a Cortex-M4 that QEMU emulates. */
MEMORY {
    FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
    RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)
SECTIONS {
    .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) . = ALIGN(4); } > FLASH
    .data : { data_start = .; *(.data*) . = ALIGN(4); data_end = .; } > RAM AT > FLASH
    .bss : { *(.bss*) *(COMMON) . = ALIGN(4); bss_end = .; } > RAM
    data_in_flash = LOADADDR(.data);
    stack_top = ORIGIN(RAM) + LENGTH(RAM);
}
