"""Questions put to the store. Each returns plain data, and knows nothing of how it will look."""
