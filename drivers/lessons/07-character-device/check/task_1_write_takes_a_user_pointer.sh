echo hello > /dev/notepad0 && exit
echo '"echo hello > /dev/notepad0" should succeed.'
exit 1
