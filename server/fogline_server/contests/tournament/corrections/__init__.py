"""The organizer's remedies: for results, entrants and settings, and what each will lead to."""
