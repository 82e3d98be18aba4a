# `make` fits the model, builds the firmware and runs it under QEMU.
PYTHON ?= python
BUILD ?= build

CPU = -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16
STRICT = -std=c99 -Wall -Wextra -Wpedantic -Wconversion -Wdouble-promotion -Werror
SMALL = -Os -ffunction-sections -fdata-sections -Wl,--gc-sections --specs=nano.specs -nostartfiles

.PHONY: run
run: $(BUILD)/firmware.elf
	arm-none-eabi-size $<
	timeout 20 qemu-system-arm -M mps2-an386 -display none -semihosting -icount shift=0 \
		-kernel $< 2>&1

$(BUILD)/firmware.elf: main.c board.c board.h memory.ld $(BUILD)/thermistor.h
	arm-none-eabi-gcc $(CPU) $(STRICT) $(SMALL) -I$(BUILD) -T memory.ld main.c board.c -lm -o $@

$(BUILD)/thermistor.h: calibrate.py
	mkdir -p $(BUILD)
	$(PYTHON) calibrate.py $(BUILD)
