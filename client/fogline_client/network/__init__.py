"""Keeping up a connection: proxies, outages, and the seeks that each new one repeats."""
