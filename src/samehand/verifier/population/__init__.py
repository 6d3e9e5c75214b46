"""Weigh a case against the user's own population of other writers."""
