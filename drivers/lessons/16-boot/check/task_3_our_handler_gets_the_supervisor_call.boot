handled
The supervisor call should reach our handler and come back, and main() then print "handled".
