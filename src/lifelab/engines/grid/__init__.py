"""The engine for finite grids."""
