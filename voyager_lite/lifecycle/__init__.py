"""The life cycle of a skill: offered, verified at the gate, imported, approved and retired."""
