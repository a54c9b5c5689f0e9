"""Helpers for working with another deployment."""
