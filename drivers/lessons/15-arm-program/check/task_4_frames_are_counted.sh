./loader 4 && exit
echo 'count_frames() should give 2 after two nested calls, and 7 after seven.'
exit 1
