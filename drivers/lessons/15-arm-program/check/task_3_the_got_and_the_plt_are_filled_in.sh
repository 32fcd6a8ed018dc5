./loader 3 && exit
echo 'The library could not read host_year through its GOT, or call host_double() through its PLT.'
exit 1
