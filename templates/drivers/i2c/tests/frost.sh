echo -12500 >/sys/kernel/debug/models/widget@48/millicelsius
cat /sys/bus/i2c/devices/0-0048/millicelsius
