"""Looking after what is stored: personal data, deletions, retention and backups."""
