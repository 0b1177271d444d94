"""Where the machines of a run meet: a Redis server, or a folder that they share."""
