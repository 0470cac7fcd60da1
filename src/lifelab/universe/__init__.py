"""A universe: an engine with a rule, a surface and a generation count."""
