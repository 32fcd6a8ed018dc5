cat /proc/check/discard > result
grep -v passed result || exit 0
exit 1
