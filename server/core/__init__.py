"""Rooms, clocks, ratings and pairing as plain values. No I/O; the time is always an argument."""
