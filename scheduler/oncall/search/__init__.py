"""The search, in whole numbers, compiled by mypyc. Slots are numbered in order of their starts."""
