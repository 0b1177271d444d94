"""Fair shares: what is counted, who should carry how much of it, and what history adds."""
