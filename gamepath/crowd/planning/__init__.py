"""Finding routes within a budget of time: own paths by A*, and flow fields for large parties."""
