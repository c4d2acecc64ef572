"""python -m experiments.fine_tune {data,train,score} FOLDER. See docs/results.md."""

from pathlib import Path

import typer

from experiments.fine_tune.data import PROMPTS, prepare
from experiments.fine_tune.runs import play

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def data(out: Path) -> None:
    """Play the built-in learner's runs, and write the training examples."""
    play(out)
    prepare(out)


@app.command()
def train(out: Path) -> None:
    """Fine-tune the model, and save it in OUT/model."""
    from experiments.fine_tune.train import train  # the first step needs no PyTorch

    train(out)


@app.command()
def score(out: Path, model: str, tasks: int = 100, full_prompt: bool = False) -> None:
    """Score a model's name or folder, or "built-in", on TASKS tasks of each split."""
    from experiments.fine_tune.generate import Model
    from experiments.fine_tune.score import Batched, Teacher, score

    coder = Teacher() if model == "built-in" else Batched(Model(model).replies)
    log = out / f"{Path(model).name}{'-full-prompt' if full_prompt else ''}.jsonl"
    score(coder, out / "library", None if full_prompt else PROMPTS, tasks, log)


app()
