"""The rules and engines of every game. Nothing here does I/O or knows of the server."""
