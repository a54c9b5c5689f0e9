"""Forks a plugin's operations from a process that has imported it."""
