"""From users' files to the model: the team file, its people and time off, and schedules."""
