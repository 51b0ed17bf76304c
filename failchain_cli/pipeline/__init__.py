"""Moves work through the other folders, on every core: logs into the store, stored chains into verdicts."""
