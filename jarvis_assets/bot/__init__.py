"""The Telegram bot. It reads exchange-rate evidence and the profile store, and no tender or research case."""
