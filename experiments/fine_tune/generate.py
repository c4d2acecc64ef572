"""A model's greedy replies, made in batches on the processor."""

import torch
from transformers import (
    AttentionInterface,
    AttentionMaskInterface,
    AutoModelForCausalLM,
    AutoTokenizer,
)
from transformers.masking_utils import eager_mask

BATCH, REPLY_TOKENS = 48, 256


def attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    mask: torch.Tensor,
    scaling: float,
    **unused: object,
) -> tuple[torch.Tensor, None]:
    """Attention in float32. PyTorch's own took three quarters of the time in bfloat16."""
    batch, heads, length, width = query.shape
    grouped = query.float().reshape(batch, key.shape[1], -1, width)  # these heads share their keys
    scores = (grouped @ key.float().mT).view(batch, heads, length, -1) * scaling + mask
    mixed = scores.softmax(-1).view(*grouped.shape[:3], -1) @ value.float()
    return mixed.view(query.shape).transpose(1, 2).to(query.dtype), None


AttentionInterface.register("float32", attend)
AttentionMaskInterface.register("float32", eager_mask)


class Model:
    def __init__(self, name: str) -> None:
        self.tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
        self.model = AutoModelForCausalLM.from_pretrained(
            name, dtype=torch.bfloat16, attn_implementation="float32"
        )

    def replies(self, chats: list[list[dict[str, str]]]) -> list[str]:
        found = []
        for start in range(0, len(chats), BATCH):
            inputs = self.tokenizer.apply_chat_template(
                chats[start : start + BATCH],
                add_generation_prompt=True,
                padding=True,
                return_tensors="pt",
            )
            tokens = self.model.generate(**inputs, max_new_tokens=REPLY_TOKENS, do_sample=False)
            new = tokens[:, inputs["input_ids"].shape[1] :]
            found += self.tokenizer.batch_decode(new, skip_special_tokens=True)
        return found
