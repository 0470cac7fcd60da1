"""Pattern files: text in, values out."""
