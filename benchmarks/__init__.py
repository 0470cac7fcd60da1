"""Lifelab timed side by side with its peers."""
