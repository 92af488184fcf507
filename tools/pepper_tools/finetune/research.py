"""The study's two networks, under the layer names that their published checkpoints use."""

import math
import pickle
import re
from collections import Counter
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from pepper_app.errors import UserError

State = dict[str, Tensor]

LICENCES = {
    "l2cs": "Research only. L2CS-Net's code is MIT, but the terms of Gaze360 and MPIIGaze forbid commercial use.",
    "eth-xgaze": "Research only. ETH-XGaze, and so a model trained on it, is under CC BY-NC-SA 4.0.",
}
L2CS_PX = 448
DEGREES_OF_BINS = {90: (4, -180), 28: (3, -42)}  # a step and a start, for Gaze360 and for MPIIGaze
WRAPPERS = ("model_state", "model", "state_dict", "model_state_dict")


class Block(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int, bottleneck: bool) -> None:
        super().__init__()
        self.channels = 4 * width if bottleneck else width
        shapes = [(inputs, width, 3, stride), (width, width, 3, 1)]
        if bottleneck:
            shapes = [(inputs, width, 1, 1), (width, width, 3, stride), (width, self.channels, 1, 1)]
        self.depth = len(shapes)
        for number, (before, after, size, step) in enumerate(shapes, 1):
            self.add_module(f"conv{number}", nn.Conv2d(before, after, size, step, size // 2, bias=False))
            self.add_module(f"bn{number}", nn.BatchNorm2d(after))
        shortcut = nn.Conv2d(inputs, self.channels, 1, stride, bias=False), nn.BatchNorm2d(self.channels)
        self.downsample = nn.Sequential(*(shortcut if stride > 1 or inputs != self.channels else ()))

    def forward(self, features: Tensor) -> Tensor:
        branch = features
        for number in range(1, self.depth + 1):
            branch = getattr(self, f"bn{number}")(getattr(self, f"conv{number}")(branch))
            branch = branch.relu() if number < self.depth else branch
        return (branch + self.downsample(features)).relu()


class ResNet(nn.Module):
    """Takes RGB from 0 to 1, and gives yaw and pitch with the product's signs. `state` says how deep it is."""

    KIND: str

    def __init__(self, state: State) -> None:
        super().__init__()
        self.conv1, self.bn1, self.channels = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64), 64
        blocks = Counter(name[:6] for name in state if re.fullmatch(r"layer\d\.\d+\.conv1\.weight", name))
        for stage in range(4):
            layer = nn.Sequential()
            for index in range(max(blocks[f"layer{stage + 1}"], 1)):
                stride = 2 if stage and not index else 1
                layer.append(Block(self.channels, 64 << stage, stride, "layer1.0.conv3.weight" in state))
                self.channels = layer[-1].channels
            self.add_module(f"layer{stage + 1}", layer)
        self.register_buffer("mean", torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1), persistent=False)
        self.register_buffer("deviation", torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1), persistent=False)

    @property
    def stages(self) -> list[nn.Module]:
        return [self.layer1, self.layer2, self.layer3, self.layer4]

    @property
    def heads(self) -> list[nn.Module]:
        return [child for child in self.children() if isinstance(child, nn.Linear)]

    def features(self, crops: Tensor) -> Tensor:
        features = nn.functional.max_pool2d(self.bn1(self.conv1((crops - self.mean) / self.deviation)).relu(), 3, 2, 1)
        for stage in self.stages:
            features = stage(features)
        return features.mean((2, 3))

    @staticmethod
    def stays_float(node: str) -> bool:
        return not node.startswith("/layer")


class L2CS(ResNet):
    KIND = "l2cs"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        bins = len(state["fc_yaw_gaze.weight"])
        # The first head really is yaw, although the authors' pipeline calls it pitch.
        self.fc_yaw_gaze, self.fc_pitch_gaze = nn.Linear(self.channels, bins), nn.Linear(self.channels, bins)
        step, start = DEGREES_OF_BINS[bins]
        self.register_buffer("angles", (torch.arange(bins) * step + start) * math.pi / 180, persistent=False)

    def forward(self, crops: Tensor) -> Tensor:
        features = self.features(nn.functional.interpolate(crops, (L2CS_PX, L2CS_PX), mode="bilinear"))
        return torch.stack([(head(features).softmax(1) * self.angles).sum(1) for head in self.heads], 1)


class XGaze(ResNet):
    KIND = "eth-xgaze"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.fc = nn.Linear(self.channels, 2)

    def forward(self, crops: Tensor) -> Tensor:
        return self.fc(self.features(crops))[:, [1, 0]]  # it answers pitch first


def read_weights(path: Path) -> State:
    """Weights only: a checkpoint can hold code, and none of it is run."""
    if not path.is_file():
        raise UserError(f"There is no checkpoint {path}. Check the path.")
    try:
        if path.suffix.lower() == ".safetensors":
            return safetensors.torch.load_file(path)
        saved = torch.load(path, "cpu", weights_only=True)
        state = next((saved[key] for key in WRAPPERS if key in saved), saved)
        return {name.removeprefix("module."): weights.clone() for name, weights in state.items()}
    except pickle.UnpicklingError as error:
        raise UserError(f"{path} is no checkpoint, or holds more than weights. Save its state_dict alone.") from error
    except Exception as error:  # a damaged file fails in many ways
        raise UserError(f"{path} is damaged or no checkpoint. Download it again.") from error


def fill(network: nn.Module, state: State, path: Path) -> None:
    """Every layer must be there. What the network does not use, such as L2CS's `fc_finetune`, is left out."""
    for name, weights in network.state_dict().items():
        if "num_batches" not in name and (name not in state or state[name].shape != weights.shape):
            raise UserError(f"{path} has no {name} of shape {list(weights.shape)}. Check that it is the right model.")
        if name in state and not state[name].isfinite().all():
            raise UserError(f"{path} has values that are no numbers in {name}. Take an earlier checkpoint.")
    network.load_state_dict(state, strict=False)
    network.eval()


def load_research_model(path: Path) -> ResNet:
    state = {name.removeprefix("gaze_network."): weights for name, weights in read_weights(path).items()}
    # ETH-XGaze's baseline keeps ImageNet's classifier beside its own head.
    state |= {name.replace("gaze_fc.0", "fc"): weights for name, weights in state.items() if "gaze_fc.0" in name}
    if len(state.get("fc_yaw_gaze.weight", ())) in DEGREES_OF_BINS:
        network: ResNet = L2CS(state)
    elif len(state.get("fc.weight", ())) == 2:
        network = XGaze(state)
    else:
        raise UserError(f"{path} has the layers of neither L2CS-Net nor ETH-XGaze. Give a checkpoint of one of them.")
    fill(network, state, path)
    return network
