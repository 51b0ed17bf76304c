"""The console: one HTML page that needs nothing outside itself."""
