"""A measure for an experiment's report. It reads a finished run's journal."""


def passed_by_round(journal, limit=1):
    """The percentage of tasks that passed within so many rounds."""
    attempts = [entry.attempt for entry in journal.entries()]
    tasks = sum(attempt.round == 1 for attempt in attempts)
    passed = sum(attempt.verdict.passed and attempt.round <= limit for attempt in attempts)
    return 100 * passed / tasks if tasks else None
