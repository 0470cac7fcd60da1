"""Pictures of patterns and universes."""
