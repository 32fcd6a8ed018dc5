cd /sys/bus/platform/devices/3000000.widget || exit
echo -n abc >sum
cat sum

echo 1 >/sys/kernel/debug/models/widget@3000000/bus_error
echo -n abc >sum || echo "the error reached the user"
