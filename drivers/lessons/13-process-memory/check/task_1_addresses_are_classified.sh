cat /proc/check/kinds > result
grep -v passed result || exit 0
exit 1
