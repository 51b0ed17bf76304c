"""Files in, steps out. Knows formats, and nothing of rules or the store."""
