echo N > /sys/module/nic/parameters/use_napi && ping -c 1 192.0.2.1 &&
	echo Y > /sys/module/nic/parameters/use_napi && ping -c 1 -s 101 192.0.2.1 && exit
echo 'A ping should be answered both without NAPI and with it.'
exit 1
