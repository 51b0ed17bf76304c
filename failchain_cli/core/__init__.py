"""The words and shapes that every other folder shares. Imports none of them."""
