dmesg | grep -q ', world!' && rmmod check hello && dmesg | grep -q Goodbye && exit
echo 'Loading should log a greeting, and unloading a goodbye. The kernel calls only what module_init() and module_exit() name.'
exit 1
