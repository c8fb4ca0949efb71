"""What a tournament's results add up to: standings, strengths and exports."""
