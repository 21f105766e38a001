"""The colours, chosen to survive a 256-colour terminal. Each only repeats what a glyph or a word says."""

from textual.theme import Theme

INK = "#0d1724"
PANEL = "#262e38"
TEXT = "#e2eaf2"
MUTED = "#93a5b8"
SEA = ("#144a78", "#175283")
DEEP = "#102c4c"
SHALLOWS = "#2a6fa8"
RIPPLE = "#5b93c2"
STEEL = "#b9c6d3"
FIRE = "#ff6b57"
WRECK = "#96505a"
GOLD = "#ffd166"
GREEN = "#5fd39a"
HEAT = (DEEP, SEA[0], "#1c6a8c", "#1f7f86", "#45a97c", "#86c56c", "#c6d25f", GOLD)

THEME = Theme(
    name="battleship",
    primary=GOLD,
    secondary=MUTED,
    success=GREEN,
    error=FIRE,
    foreground=TEXT,
    background=INK,
    surface=INK,
    panel=PANEL,
)
