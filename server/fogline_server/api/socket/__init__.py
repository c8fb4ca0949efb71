"""The WebSocket: its handshake, its messages and its send queue."""
