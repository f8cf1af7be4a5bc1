"""Config files: what they may hold, and how they are read and merged."""
