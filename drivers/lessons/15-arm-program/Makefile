OUT ?= out
CC := arm-linux-gnueabihf-gcc
CFLAGS := -marm -O1 -g -Wall -fno-omit-frame-pointer -fno-optimize-sibling-calls

all: $(OUT)/loader $(OUT)/plugin.so

$(OUT)/loader: main.c loader.c loader.h | $(OUT)
	$(CC) $(CFLAGS) -static -o $@ main.c loader.c

$(OUT)/plugin.so: plugin.c | $(OUT)
	$(CC) $(CFLAGS) -fPIC -shared -nostdlib -Wl,-e,plugin_main -o $@ $<

$(OUT):
	mkdir -p $@
