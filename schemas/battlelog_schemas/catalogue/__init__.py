"""The profiles printed in each rulebook."""
