"""Plain immutable values: patterns, orientations, rules and surfaces."""
