# Builds hello.imx, blink.imx and loader.imx for one boot medium:
#
#   make MEDIUM=sd|nor|nand OUT=FOLDER
#
# Any other NAME.c here becomes $(OUT)/NAME.imx if that is asked for; EXTRA has more for the compiler.
# It needs an ARM cross compiler and U-Boot's mkimage.

MEDIUM ?= sd
OUT ?= out/$(MEDIUM)
CROSS ?= arm-linux-gnueabihf-

# From NOR flash the code runs where it lies, after the headers as mkimage lays them out.
# Otherwise the ROM copies it to DDR.
TEXT := $(if $(filter nor,$(MEDIUM)),0x50001718,0x87800000)
PAYLOAD_TEXT := 0x80008000

CFLAGS := -mcpu=cortex-a7 -marm -mfloat-abi=soft -O2 -g -Wall -Wextra -Werror -ffreestanding \
	-fno-stack-protector -fno-unwind-tables -nostdlib -Wl,--build-id=none,-z,noexecstack,--no-warn-rwx-segments
COMMON := board.c board.h

all: $(OUT)/hello.imx $(OUT)/blink.imx $(OUT)/loader.imx

$(OUT):
	mkdir -p $@

link = $(CROSS)gcc $(CFLAGS) -Wl,--defsym=TEXT_BASE=$(1) -T $(filter %.ld,$^) -o $@ $(filter %.S %.c,$^) $(EXTRA)

$(OUT)/%.elf: start.S %.c program.ld $(COMMON) | $(OUT)
	$(call link,$(TEXT)) -fno-pie -static

$(OUT)/payload.elf: start.S hello.c program.ld $(COMMON) | $(OUT)
	$(call link,$(PAYLOAD_TEXT)) -fno-pie -static

$(OUT)/loader.elf: relocate.S loader.c loader.ld $(COMMON) $(OUT)/payload.uimage
	$(call link,$(TEXT)) -Wa,-I$(OUT) -fpie -static-pie

$(OUT)/%.bin: $(OUT)/%.elf
	$(CROSS)objcopy -O binary $< $@

$(OUT)/payload.uimage: $(OUT)/payload.bin
	mkimage -A arm -O u-boot -T standalone -C none -a $(PAYLOAD_TEXT) -e $(PAYLOAD_TEXT) -n hello -d $< $@ >/dev/null

$(OUT)/board.cfg: ddr.cfg | $(OUT)
	printf 'IMAGE_VERSION 2\nBOOT_FROM $(MEDIUM)\n' | cat - $< >$@

$(OUT)/%.imx: $(OUT)/%.bin $(OUT)/board.cfg
	mkimage -T imximage -n $(OUT)/board.cfg -e $(TEXT) -d $< $@ >/dev/null

.SECONDARY:
