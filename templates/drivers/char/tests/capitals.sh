echo hello >/dev/widget
head -c 6 /dev/widget
