"""Loads a student's own learner or task, and names the line of each mistake in it."""
