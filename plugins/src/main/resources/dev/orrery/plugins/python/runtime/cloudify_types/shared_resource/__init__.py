"""Helpers for a relationship to a cloudify.nodes.SharedResource."""
