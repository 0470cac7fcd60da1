"""What people see: views of a surface, palettes, stills, animations and plots."""
