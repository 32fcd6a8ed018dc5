ping -c 3 -s 1472 192.0.2.1 | grep transmitted
