relocated
main() should run from 0x801xxxxx and print "relocated", but it runs where the ROM put it, or not at all.
