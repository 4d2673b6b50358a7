"""Warhammer 40,000: Rogue Trader (1987). See docs/reference/rogue-trader.md."""
