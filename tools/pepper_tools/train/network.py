"""The gaze network: plain 3x3 convolutions and ReLU, which every engine runs fast, 32-bit SSE included."""

import re

import torch
from torch import Tensor, nn

from pepper_app.vision import outputs


def convolution(inputs: int, channels: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(inputs, channels, size, stride, padding=1, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(channels), nn.ReLU(inplace=True))


def dense(inputs: int, width: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, width, bias=False), nn.BatchNorm1d(width), nn.ReLU(inplace=True))


class Residual(nn.Module):
    def __init__(self, branch: nn.Module) -> None:
        super().__init__()
        self.branch = branch

    def forward(self, features: Tensor) -> Tensor:
        return features + self.branch(features)


def tower(first: int, second: int, third: int) -> nn.Sequential:
    """Halves the picture three times."""
    return nn.Sequential(
        convolution(1, first, stride=2, size=4),
        convolution(first, second, stride=2),
        Residual(convolution(second, second)),
        convolution(second, third, stride=2),
        Residual(convolution(third, third)),
        nn.Flatten(),
    )


class GazeNetwork(nn.Module):
    """Most of the work goes to the band of the eyes. The whole face, at half size, gives the head's pose."""

    def __init__(self) -> None:
        super().__init__()
        self.eyes, self.face = tower(24, 48, 72), tower(16, 32, 48)
        self.mix = nn.Sequential(dense(72 * 4 * 12 + 48 * 5 * 6, 192), Residual(dense(192, 192)))
        self.answer = nn.Linear(192, len(outputs.OUTPUTS))
        nn.init.zeros_(self.answer.weight)
        nn.init.zeros_(self.answer.bias)
        # Each output's usual size, so that one learning rate suits them all.
        self.register_buffer("sizes", torch.tensor([0.4, 0.4, 0.4, 0.4, 1, 1, 4, 4, 0.08, 0.08, 0.05, 3, 3, 3]))

    def forward(self, crops: Tensor) -> Tensor:
        features = [self.eyes(crops[:, :, 20:52]), self.face(nn.functional.avg_pool2d(crops, 2))]
        mixed = self.mix(torch.cat(features, 1))
        with torch.autocast(crops.device.type, enabled=False):  # half precision is too coarse for angles
            return self.answer(mixed.float()) * self.sizes

    @property
    def stages(self) -> list[nn.Module]:
        """The four of each tower that follow its stem."""
        return [*self.eyes[1:5], *self.face[1:5]]

    @property
    def heads(self) -> list[nn.Module]:
        return [self.mix, self.answer]

    @staticmethod
    def stays_float(node: str) -> bool:
        """The stems are faster so, and 256 levels are too few for the dense layers' angles."""
        return not re.match(r"/(eyes|face)/\1\.[1-4]", node)


def loss(answers: Tensor, truth: Tensor, power: int = 1) -> Tensor:
    """An answer costs nothing where its truth is NaN. With a `power` of 2, the gaze costs its squared error."""
    known, truth = ~truth.isnan(), truth.nan_to_num()
    error = (answers - truth) * known

    def distance(*parts: Tensor) -> Tensor:
        return (torch.stack(parts).square().sum(0) + 1e-4).sqrt()

    def surprise(output: int) -> Tensor:
        cost = nn.functional.binary_cross_entropy_with_logits(answers[:, output], truth[:, output], reduction="none")
        return cost * known[:, output]

    right, down, zoom, roll = error[:, outputs.SHIFT].T
    log_sigma = answers[:, outputs.LOG_SIGMA]
    # A Laplace likelihood, scaled so that sigma is a standard deviation. It must not pull on the gaze itself.
    spread = 2**0.5 * error[:, outputs.GAZE].detach().abs() * torch.exp(-log_sigma) + log_sigma
    return (
        distance(*error[:, outputs.GAZE].T) ** power
        + 0.2 * distance(*error[:, outputs.HEAD].T)
        + 0.3 * distance(right / 45, down / 45, zoom, roll)
        + 0.1 * error[:, outputs.LOG_SIZE].abs()
        + 0.02 * (spread * known[:, outputs.GAZE]).mean(1)
        + 0.08 * surprise(outputs.EYE_CONTACT)
        + 0.02 * surprise(outputs.EYES_CLOSED)
        + 0.04 * surprise(outputs.FACE)
    ).mean()
