"""A chain and a rulebook in, a verdict out. Pure: no files, no store."""
