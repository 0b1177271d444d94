"""The live queue: machines claim work just before they run it, and take it from slower machines."""
