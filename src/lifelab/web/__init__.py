"""The browser lab."""
