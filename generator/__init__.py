"""Nightreel turns film ratings into a recommendation website that needs no server."""

__version__ = "0.1.0"
