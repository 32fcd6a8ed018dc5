./loader 2 && exit
echo "The library's pointer should point to in_data, but it is still as if the library were at address 0."
exit 1
