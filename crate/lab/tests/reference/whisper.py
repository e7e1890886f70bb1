"""Prints whisper.txt, which src/neural/tests.rs is tested against. Needs torch and transformers."""

import numpy as np
import torch
from transformers import WhisperConfig, WhisperFeatureExtractor
from transformers.models.whisper.modeling_whisper import WhisperEncoder, sinusoids


def numbers(seed, count):
    n = np.arange(count, dtype=np.int64)
    return (n * n * 7919 + n * 104729 + seed) % 1000003 % 255 - 127.0


config = WhisperConfig(d_model=384, encoder_layers=2, encoder_attention_heads=6, encoder_ffn_dim=1536, max_source_positions=40)
encoder = WhisperEncoder(config).eval().requires_grad_(False)
for name, tensor in encoder.named_parameters():
    values = numbers(sum(name.encode()), tensor.numel()).reshape(len(tensor), -1)
    if values.shape[1] > 1:
        values[:, 0] = 127
    tensor.copy_(torch.tensor(values / (64 * values.shape[1] ** 0.5)).reshape(tensor.shape))
encoder.embed_positions.weight.copy_(sinusoids(40, 384))
# The cut encoder has no final normalisation.
encoder.layer_norm = torch.nn.Identity()

sound = numbers(1, 16000) / 2000 + 0.2 * np.sin(2e-5 * np.arange(16000) ** 2)
frames = WhisperFeatureExtractor()(sound, sampling_rate=16000, return_tensors="pt").input_features[:, :, 2:82]
for values in [frames[0].T, *encoder(frames, output_hidden_states=True).hidden_states]:
    print(*(f"{value:.4f}" for value in values.flatten()[::97]))
