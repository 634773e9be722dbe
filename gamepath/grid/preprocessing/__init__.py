"""Building the accelerators' tables, and deciding when that pays."""
