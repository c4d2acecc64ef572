"""Reading what people and models type: names, goals, briefs, programs, and text or TOML files."""
