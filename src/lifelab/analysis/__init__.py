"""What a pattern is, what it leaves, and what happens when two collide."""
