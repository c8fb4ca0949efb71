"""What is kept about players beside their own rows."""
