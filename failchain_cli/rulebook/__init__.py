"""The YAML in rules/, checked and compiled."""
