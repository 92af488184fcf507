"""GazeTarget360's learned part, which can be given the gaze cone too."""

import math
from collections.abc import Collection

import torch
from torch import Tensor, nn
from torch.nn import functional

from pepper_app.analysis.scene.dinov2 import CHANNELS
from pepper_app.analysis.scene.prompts import LAYERS, MAP_PX

FEATURE_DROPOUT = 0.4  # or it learns each room by heart


def positions(side: int, width: int) -> Tensor:
    """Sines and cosines of each cell's row and column."""
    phases = torch.linspace(0, 1, side)[:, None] * math.pi * 2 ** torch.linspace(-1, 4, width // 4)
    waves = torch.cat([phases.sin(), phases.cos()], 1).T
    return torch.cat([waves[:, :, None].expand(-1, side, side), waves[:, None].expand(-1, side, side)])


class Block(nn.Module):
    HEADS = 2

    def __init__(self, width: int) -> None:
        super().__init__()
        self.ask, self.answer = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width)), nn.Linear(width, width)
        self.think = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, tokens: Tensor) -> Tensor:
        count, width = tokens.shape[1:]
        query, key, value = self.ask(tokens).view(-1, count, 3, self.HEADS, width // self.HEADS).permute(2, 0, 3, 1, 4)
        tokens = tokens + self.answer(
            functional.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2)
        )
        return tokens + self.think(tokens)


class SceneDecoder(nn.Module):
    """The decoder. `without` may name "scene", "fusion" or "cone"; leaving out the cone gives the published design."""

    def __init__(self, side: int, width: int, without: Collection[str] = ()) -> None:
        super().__init__()
        self.side, self.shrinks = side, (1,) if "fusion" in without else (1, 2, 4)
        self.sees_the_scene = float("scene" not in without)
        self.register_buffer("told", torch.tensor([1.0] + [float("cone" not in without)] * (LAYERS - 1)).view(-1, 1, 1))
        self.register_buffer("positions", positions(side, width))
        self.scales = nn.ModuleList(nn.Conv2d(CHANNELS, width, 1) for _ in self.shrinks)
        self.prompt, self.summary = nn.Conv2d(LAYERS, width, 1), nn.Linear(2 * LAYERS, width)
        self.block = Block(width)
        self.inside = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        self.coarse = nn.Sequential(nn.Conv2d(width, 16, 3, padding=1), nn.ReLU(), nn.Conv2d(16, 8, 1))
        self.fine = nn.Sequential(nn.Conv2d(8 + LAYERS, 16, 1), nn.ReLU(), nn.Conv2d(16, 1, 1))
        nn.init.constant_(self.fine[-1].bias, -4)  # a heatmap is nearly all empty

    def forward(self, features: Tensor, prompts: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of the heatmap, and of "in the frame". One picture's features serve any number of prompts."""
        features, prompts, grid = features * self.sees_the_scene, prompts * self.told, (self.side, self.side)
        features = functional.dropout2d(features, FEATURE_DROPOUT, self.training)
        scene = sum(
            _resized(scale(functional.avg_pool2d(features, shrink)), grid) / len(self.shrinks)
            for scale, shrink in zip(self.scales, self.shrinks, strict=True)
        )
        pooled = _resized(functional.avg_pool2d(prompts, 2), grid)
        cells = (scene + self.positions + 4 * self.prompt(pooled)).flatten(2).transpose(1, 2)
        totals = torch.cat([torch.log(1e-4 + prompts.mean((2, 3))) / 3 + 2, prompts.amax((2, 3))], 1)
        tokens = self.block(torch.cat([self.summary(totals)[:, None], cells], 1))
        coarse = self.coarse(tokens[:, 1:].transpose(1, 2).unflatten(2, grid))
        heatmap = self.fine(torch.cat([_resized(coarse, (MAP_PX, MAP_PX)), prompts], 1))
        return heatmap[:, 0], self.inside(tokens[:, 0])[:, 0]


def _resized(maps: Tensor, size: tuple[int, int]) -> Tensor:
    return functional.interpolate(maps, size, mode="bilinear")


def loss(answers: tuple[Tensor, Tensor], heatmaps: Tensor, inside: Tensor, in_out_weight: float) -> Tensor:
    """GazeTarget360's loss, in which a target out of the frame teaches no heatmap."""
    per_head = functional.binary_cross_entropy_with_logits(answers[0], heatmaps, reduction="none").mean((1, 2))
    in_or_out = functional.binary_cross_entropy_with_logits(answers[1], inside)
    return (per_head * inside).sum() / inside.sum().clamp(min=1) + in_out_weight * in_or_out
