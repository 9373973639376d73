"""Writes outputs of the publishers' own implementations. Running it needs transformers."""

from pathlib import Path

import numpy as np
from PIL import Image
from skimage import data

REFERENCES = Path(__file__).with_suffix(".npz")
CAT = Image.fromarray(data.chelsea()).resize((168, 112))
TEXTS = ["this is a photo of cat.", "ein roter lastwagen im schnee", "砂浜の犬"]
EVERY = 12
"""Only one token in this many is kept."""

if __name__ == "__main__":
    import torch
    from transformers import AutoModel, AutoTokenizer

    def batch(pixels):
        return torch.tensor(pixels).float().permute(2, 0, 1)[None]

    torch.set_grad_enabled(False)
    pixels = (np.asarray(CAT) / 255 - [0.485, 0.456, 0.406]) / [0.229, 0.224, 0.225]
    revision = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
    dinov2 = AutoModel.from_pretrained("facebook/dinov2-small", revision=revision)
    name, revision = "google/siglip2-base-patch16-224", "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
    siglip = AutoModel.from_pretrained(name, revision=revision)
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    ids = tokenizer(TEXTS, padding="max_length", max_length=64, return_tensors="pt").input_ids
    square = np.asarray(CAT.resize((224, 224), Image.Resampling.BICUBIC)) / 127.5 - 1
    seen = siglip.vision_model(batch(square))
    outputs = {
        "dinov2": dinov2(batch(pixels)).last_hidden_state[0, ::EVERY],
        "siglip_photo": seen.pooler_output[0],
        # Given one patch, the head has nothing else to attend to.
        "siglip_patch": siglip.vision_model.head(seen.last_hidden_state[:, 100:101])[0],
        "siglip_texts": siglip.text_model(ids).pooler_output,
    }
    np.savez(REFERENCES, **{name: each.numpy().astype("f2") for name, each in outputs.items()})
