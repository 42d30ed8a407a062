"""Carries out a run: from connecting to a finished folder."""
