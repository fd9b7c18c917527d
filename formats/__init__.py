"""Bytes to rows and back. Nothing here imports Django."""
