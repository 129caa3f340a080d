"""Before a build: what to build from, whether anything has changed, and whether to go on."""
