"""Step 3: supervised fine-tuning on the processor, with the loss on the replies only."""

import json
import random
import time
from pathlib import Path

import torch
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForCausalLM, AutoTokenizer

BASE = "HuggingFaceTB/SmolLM2-135M-Instruct"
BATCH, LEARNING_RATE = 4, 4e-4
#: The learning rate rises over the first steps, and falls over the last.
WARM_UP, COOL_DOWN = 10, 60
#: Of 30. Leaving the lowest layers and the embeddings as they are saves a quarter of the work.
FROZEN_LAYERS = 12

#: The tokens of a prompt, and of its reply.
Example = tuple[list[int], list[int]]


def train(out: Path) -> None:
    """One pass over the examples."""
    torch.manual_seed(0)
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    model = AutoModelForCausalLM.from_pretrained(
        BASE, dtype=torch.float32, attn_implementation="eager"
    )
    model.model.embed_tokens.requires_grad_(False)
    model.model.layers[:FROZEN_LAYERS].requires_grad_(False)

    rows = [json.loads(line) for line in (out / "train.jsonl").read_text().splitlines()]
    batches = in_batches([tokens_of(row["messages"], tokenizer) for row in rows])
    trained = [weights for weights in model.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(trained, LEARNING_RATE, (0.9, 0.95), weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda done: min((done + 1) / WARM_UP, 1, (len(batches) - done) / COOL_DOWN)
    )
    tokens = sum(len(prompt + reply) for batch in batches for prompt, reply in batch)
    print(f"{len(rows):,} examples, {tokens:,} tokens, {len(batches)} steps", flush=True)
    for step, batch in enumerate(batches, 1):
        loss = reply_loss(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 10 == 0 or step == len(batches):
            minutes = time.process_time() / 60
            print(f"step {step}: loss {loss.item():.3f}, {minutes:.1f} CPU minutes", flush=True)
    model.to(torch.bfloat16).save_pretrained(out / "model")
    tokenizer.save_pretrained(out / "model")


def tokens_of(messages: list[dict[str, str]], tokenizer: AutoTokenizer) -> Example:
    *asked, answer = messages
    prompt = tokenizer.apply_chat_template(asked, add_generation_prompt=True, tokenize=False)
    return tokenizer.encode(prompt), tokenizer.encode(answer["content"] + tokenizer.eos_token)


def in_batches(examples: list[Example]) -> list[list[Example]]:
    """Batches of examples of about one length, which need little padding, in a random order."""
    shuffle = random.Random(0).shuffle
    shuffle(examples)
    examples.sort(key=lambda example: sum(map(len, example)) // 8)
    batches = [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]
    shuffle(batches)
    return batches


def reply_loss(model: AutoModelForCausalLM, batch: list[Example]) -> torch.Tensor:
    """Only the replies go through the output layer, which is a fifth of the model."""
    tokens = pad_sequence([torch.tensor(prompt + reply) for prompt, reply in batch], True)
    marks = [torch.tensor([False] * len(prompt) + [True] * len(reply)) for prompt, reply in batch]
    in_reply = pad_sequence(marks, True)[:, 1:]
    with torch.autocast("cpu", torch.bfloat16):
        # The padding comes last, where no earlier token can attend to it, so it needs no mask.
        states = model.model(tokens[:, :-1], use_cache=False).last_hidden_state
        logits = model.lm_head(states[in_reply])
    return torch.nn.functional.cross_entropy(logits.float(), tokens[:, 1:][in_reply])
