rmmod check hello && insmod hello.ko name=Ada times=3 && dmesg | grep -q 'Ada! (3)' && grep -q 3 /sys/module/hello/parameters/times && exit
echo '"insmod hello.ko name=Ada times=3" should greet three times, and /sys/module/hello/parameters/times should say 3.'
exit 1
