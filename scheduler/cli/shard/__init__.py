"""Split tests over CI machines."""
