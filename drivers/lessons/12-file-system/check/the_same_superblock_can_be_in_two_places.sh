mkdir /mnt/first /mnt/second /mnt/first-again
mount -t tallyfs one /mnt/first && mount -t tallyfs two /mnt/second && mount --bind /mnt/first /mnt/first-again &&
	grep -qx 1 /mnt/first/next && grep -qx 2 /mnt/first-again/next && grep -qx 1 /mnt/second/next && exit
echo 'A bind mount shares its superblock, so it should go on with the same count.'
exit 1
