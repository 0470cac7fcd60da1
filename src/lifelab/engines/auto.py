"""The engine that picks an engine for the plane."""

from lifelab.engines.tiles.engine import TileEngine

AutoEngine = TileEngine
