dmesg | grep -q 'Bonjour, world!' && exit
echo 'The greeting should be "Bonjour, world!". With no strong salutation(), the linker keeps the weak one.'
exit 1
