"""Censuses of random soups."""
