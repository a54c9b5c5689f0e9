"""The side of the ctx command that plugins import."""
