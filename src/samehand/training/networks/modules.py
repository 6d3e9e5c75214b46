"""The encoder and its head in PyTorch, and their export to the arrays that a model holds."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from samehand.array_types import Floats
from samehand.features.lexicon import Lexicon
from samehand.features.networks.encoder import Encoder, Head
from samehand.training.settings import Settings


def array(tensor: Tensor) -> Floats:
    return np.ascontiguousarray(tensor.detach().float().cpu().numpy())


def folded(standardise: nn.BatchNorm1d, projection: nn.Linear) -> tuple[Floats, Floats]:
    """One projection and its offset, that do what the two do in turn."""
    mean, variance = standardise.running_mean, standardise.running_var
    assert mean is not None and variance is not None
    weights = projection.weight / (variance + standardise.eps).sqrt()
    return array(weights.T), array(-weights @ mean)


class EncoderNetwork(nn.Module):
    outlines: Tensor

    def __init__(self, lexicon: Lexicon, settings: Settings) -> None:
        super().__init__()
        width, pooled = settings.width, settings.features + settings.width
        self.register_buffer("outlines", torch.tensor(lexicon.outlines).long())
        # A word is its outline's vector plus its own, so that a seldom seen one stays near its outline.
        self.word_vectors = nn.Parameter(0.05 * torch.randn(len(lexicon), width))
        self.outline_vectors = nn.Parameter(0.5 * torch.randn(int(lexicon.outlines.max()) + 1, width))
        self.convolutions = nn.ModuleList(nn.Linear(3 * width, width) for _ in range(settings.layers))
        self.detectors = nn.Linear(width, settings.features)
        self.standardise = nn.BatchNorm1d(pooled, affine=False, momentum=0.02)
        self.dropout = nn.Dropout(settings.dropout)
        self.projection = nn.Linear(pooled, settings.size, bias=False)

    def embeddings(self, symbols: Tensor) -> Tensor:
        vectors = functional.embedding(symbols, self.word_vectors)
        return (vectors + functional.embedding(self.outlines[symbols], self.outline_vectors)) * (symbols > 0)[
            :, None
        ]

    def forward(self, symbols: Tensor, precision: torch.dtype = torch.float32) -> Tensor:
        distinct, places = torch.unique(symbols, return_inverse=True)
        hidden = embedded = functional.embedding(places, self.embeddings(distinct)).to(precision)
        present = (symbols > 0).to(precision)[..., None]
        with torch.autocast(symbols.device.type, torch.bfloat16, enabled=precision == torch.bfloat16):
            for layer, convolution in enumerate(self.convolutions):
                step = 2**layer
                padded = functional.pad(hidden, (0, 0, step, step))
                context = torch.cat([padded[:, : -2 * step], hidden, padded[:, 2 * step :]], -1)
                hidden = torch.addcmul(hidden, convolution(context).relu_(), present)
            sums = torch.cat([present.mT @ self.detectors(hidden).relu_(), present.mT @ embedded], -1)
        means = sums[:, 0].float() / (symbols > 0).sum(1, keepdim=True).clamp(min=1)
        return self.projection(self.dropout(self.standardise(means)))

    def export(self) -> Encoder:
        projection, offset = folded(self.standardise, self.projection)
        layers = [dict(layer.named_parameters()) for layer in self.convolutions]
        return Encoder(
            embeddings=array(self.embeddings(torch.arange(len(self.outlines), device=self.outlines.device))),
            convolutions=np.stack([array(layer["weight"].T) for layer in layers]),
            convolution_biases=np.stack([array(layer["bias"]) for layer in layers]),
            detectors=array(self.detectors.weight.T),
            detector_biases=array(self.detectors.bias),
            projection=projection,
            offset=offset,
        )


class HeadNetwork(nn.Module):
    def __init__(self, size: int, hidden: int = 256) -> None:
        super().__init__()
        self.size = size
        self.hidden = nn.Linear(size + 1, hidden)
        self.dropout = nn.Dropout(0.2)
        self.output = nn.Linear(hidden, 2 * size + 1)
        with torch.no_grad():  # start as a scaled cosine
            self.output.weight *= 0.05
            self.output.bias.zero_()[size:-1] = 0.7

    def forward(self, inputs: Tensor) -> tuple[Tensor, Tensor]:
        out = self.output(self.dropout(self.hidden(inputs).relu()))
        return (inputs[:, : self.size] + out[:, : self.size]) * out[:, self.size : -1].exp(), out[:, -1]

    def export(self) -> Head:
        return Head(
            *(array(part) for layer in (self.hidden, self.output) for part in (layer.weight.T, layer.bias))
        )
