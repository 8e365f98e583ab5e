load_from:
  - python_module: jarvis_assets.definitions
