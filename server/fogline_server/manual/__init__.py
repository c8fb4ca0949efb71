"""The manual as the site serves it, with the files that it offers."""
