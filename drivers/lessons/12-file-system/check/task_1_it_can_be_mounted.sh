mount -t tallyfs none /mnt && grep -qx 1 /mnt/next && exit
echo '"mount -t tallyfs none /mnt" should work, and /mnt/next should then give 1. The kernel finds a type only if it is registered.'
exit 1
