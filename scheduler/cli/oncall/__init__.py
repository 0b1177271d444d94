"""Plan, check and repair on-call schedules."""
