"""The engine for chaos on the plane: small tiles, only where cells are, that sleep when settled."""
