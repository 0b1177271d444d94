"""The code that mypyc compiles: the Metropolis loop and the problems that ship with it."""
