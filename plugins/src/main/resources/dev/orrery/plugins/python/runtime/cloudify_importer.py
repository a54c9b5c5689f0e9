"""Plugins import this to mend Python 2's namespace packages.

Python 3 finds those by itself, so there is nothing to do.
"""
