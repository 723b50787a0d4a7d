"""Policies, one file to a family. ``base.py`` says what they have in common."""
