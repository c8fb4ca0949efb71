"""Making the folder that a bot starts from, and the archive that it leaves in."""
