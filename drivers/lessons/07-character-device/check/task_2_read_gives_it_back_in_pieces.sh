echo 'hello, notepad' > right
cat right > /dev/notepad0
dd if=/dev/notepad0 of=given bs=4 count=20 2>/dev/null
cmp -s given right && exit
echo 'Reading /dev/notepad0 four bytes at a time should give "hello, notepad" once. It gave:'
cat given
exit 1
