"""Six stateless readers of a dossier. Each returns findings that cite it, and says what it looked for in vain."""
