"""Ticked boxes, stars and signs that are set in a symbol font, under codes of that font's own."""

SYMBOL_FONTS = {
    "wingdings": {
        **dict.fromkeys((0xA8, 0x6F, 0x70, 0x71, 0x72), "☐"),
        **{0xFE: "☑", 0xFD: "☒", 0x78: "☒", 0xFC: "✓", 0xFB: "✗", 0x6E: "■", 0x6C: "●", 0xA1: "○", 0x75: "◆"},
        **{0xAB: "★", 0xE0: "→", 0xE8: "→", 0xD8: "➢"},
        **{0x81 + index: chr(0x2460 + index) for index in range(10)},
    },
    "wingdings 2": {
        **dict.fromkeys((0xA3, 0x2A, 0x30, 0x35), "☐"),
        **{0x52: "☑", 0x51: "☒", 0x53: "☒", 0x54: "☒", 0x50: "✓", 0x4F: "✗", 0xA2: "■", 0x98: "●", 0x99: "○"},
        **{0xEA: "★"},
        **{0x6A + index: chr(0x2460 + index) for index in range(10)},
    },
    "wingdings 3": {0x70: "▲", 0x72: "△"},
    "symbol": {
        **{code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]"},
        **{0xA3: "≤", 0xB3: "≥", 0xB1: "±", 0xB4: "×", 0xB0: "°", 0xB8: "÷", 0xB9: "≠", 0xBB: "≈", 0xD6: "√"},
        **{0x6D: "μ", 0x57: "Ω", 0x46: "Φ", 0x66: "φ", 0x44: "Δ", 0x61: "α", 0x62: "β", 0x2A: "*", 0x2D: "-"},
        **{0x7E: "~", 0xAE: "→"},
    },
}


def symbol(font: str, code: int) -> str:
    """The Unicode twin of a character in a symbol font. Those that carry no meaning in a tender become a dot."""
    return SYMBOL_FONTS.get(font.lower(), {}).get(code & 0xFF, "•")
