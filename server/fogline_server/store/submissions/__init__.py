"""Submissions, their files, and what authors and the organizer decide about them."""
