"""Necromunda as of the 2023 Core Rulebook: only what differs from the rules of 2022."""
