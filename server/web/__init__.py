"""Everything that talks HTTP or websocket."""
