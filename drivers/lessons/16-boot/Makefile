OUT ?= out
CROSS := arm-linux-gnueabihf-
LOADED_AT := 0x87800000

$(OUT)/boot.imx: start.S main.c link.ld dcd.cfg
	mkdir -p $(OUT)
	$(CROSS)gcc -mcpu=cortex-a7 -marm -mfloat-abi=soft -O1 -g -Wall -ffreestanding -fno-pie -static \
		-nostdlib -Wl,--build-id=none,-z,noexecstack,--no-warn-rwx-segments -T link.ld \
		-o $(OUT)/boot.elf start.S main.c
	$(CROSS)objcopy -O binary $(OUT)/boot.elf $(OUT)/boot.bin
	mkimage -T imximage -n dcd.cfg -e $(LOADED_AT) -d $(OUT)/boot.bin $@ >/dev/null
