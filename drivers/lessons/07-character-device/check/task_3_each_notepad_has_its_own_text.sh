echo first > /dev/notepad0
echo second > /dev/notepad1
head -c 64 /dev/notepad0 | grep -q first && head -c 64 /dev/notepad1 | grep -q second && exit
echo 'After "first" went to notepad0 and "second" to notepad1, each should give its own back.'
exit 1
