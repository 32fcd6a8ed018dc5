mkdir /a /b
mount -t tallyfs none /a && mount -t tallyfs none /b && grep -qx 1 /a/next && grep -qx 1 /b/next && exit
echo 'Two mounts are two superblocks, so /a/next and /b/next should each start at 1.'
exit 1
