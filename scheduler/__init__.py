"""Evenly's two jobs, `scheduler.oncall` and `scheduler.shard`, and the command."""
