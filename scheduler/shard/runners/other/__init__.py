"""Any other command: the user lists the ids, and a placeholder shows where they go."""
