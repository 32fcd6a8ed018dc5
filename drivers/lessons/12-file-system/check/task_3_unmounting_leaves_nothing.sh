set -e
mount -t tallyfs none /mnt
umount /mnt
rmmod tallyfs
