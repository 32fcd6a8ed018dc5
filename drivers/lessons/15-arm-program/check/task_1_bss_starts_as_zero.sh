./loader 1 && exit
echo "The library's in_bss should start as 0, but it holds what was in that memory before: .bss is not in the file."
exit 1
