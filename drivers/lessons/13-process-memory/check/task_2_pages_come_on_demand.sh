cat /proc/check/faults > result
grep -v passed result || exit 0
exit 1
