"""Named patterns and experiments."""
