"""The screens of `audit`."""
