"""Fine-tune the first layers of a pretrained RoBERTa on the same symbols and writers as the encoder."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from samehand.features.lexicon import Lexicon, Placeholder
from samehand.features.networks.transformer import WINDOW, TransformerEncoder
from samehand.progress import Progress
from samehand.text import Shape
from samehand.training.networks.augmentation import Crops
from samehand.training.networks.learner import Learner, fit
from samehand.training.networks.modules import folded
from samehand.training.networks.pretrained import export_layers, load_pretrained
from samehand.training.settings import Settings
from samehand.training.works import Works

_CROPS = (64, 96, WINDOW)
_LEAST_STEPS = 20
_EXAMPLES = {
    Placeholder.NAME: "John Mary Smith London Harris Anna",
    Placeholder.CAPITALS: "NOT USA HTML VERY",
    Placeholder.NUMBER: "2 7 12 40 1990",
    Placeholder.RARE_MARK: "§ † ~",
}


class TransformerNetwork(nn.Module):
    """Its features are the means of the first, the middle and the last hidden states."""

    vectors: Tensor
    ends: Tensor
    outlines: Tensor

    def __init__(self, pretrained: Any, tokeniser: Any, lexicon: Lexicon, size: int) -> None:
        super().__init__()
        pieces = pretrained.embeddings.word_embeddings.weight.detach()
        self.register_buffer("vectors", _symbol_vectors(pieces, tokeniser, lexicon), persistent=False)
        self.register_buffer(
            "ends", pieces[[tokeniser.cls_token_id, tokeniser.sep_token_id]], persistent=False
        )
        self.register_buffer("outlines", torch.tensor(lexicon.outlines).long(), persistent=False)
        del pretrained.embeddings.word_embeddings
        pretrained.embeddings.requires_grad_(False)
        self.pretrained, layers = pretrained, pretrained.config.num_hidden_layers
        self.pooled = sorted({0, layers // 2, layers})
        self.outline_vectors = nn.Parameter(torch.zeros(int(lexicon.outlines.max()) + 1, pieces.shape[1]))
        self.standardise = nn.BatchNorm1d(len(self.pooled) * pieces.shape[1], affine=False, momentum=0.02)
        self.dropout = nn.Dropout(0.1)
        self.projection = nn.Linear(len(self.pooled) * pieces.shape[1], size, bias=False)

    def embeddings(self, symbols: Tensor) -> Tensor:
        return self.vectors[symbols] + functional.embedding(self.outlines[symbols], self.outline_vectors)

    def forward(self, symbols: Tensor, precision: torch.dtype = torch.float32) -> Tensor:
        first, last = self.ends[:, None, None].expand(-1, len(symbols), -1, -1)
        embedded = torch.cat([first, self.embeddings(symbols), last], 1)
        with torch.autocast(symbols.device.type, torch.bfloat16, enabled=precision == torch.bfloat16):
            states = self.pretrained(inputs_embeds=embedded, output_hidden_states=True).hidden_states
        means = torch.cat([states[at][:, 1:-1].float().mean(1) for at in self.pooled], 1)
        return self.projection(self.dropout(self.standardise(means)))

    def export(self, sample: Tensor) -> TransformerEncoder:
        """`sample` is some crops of ordinary text."""
        start = self.pretrained.embeddings
        first = start.padding_idx + 1
        return export_layers(
            self.pretrained,
            lambda: self.eval()(sample),
            torch.cat([self.embeddings(torch.arange(len(self.vectors))), self.ends]),
            start.position_embeddings.weight[first : first + WINDOW + 2]
            + start.token_type_embeddings.weight[0],
            self.pooled,
            folded(self.standardise, self.projection),
        )


def train_transformer(
    works: Works,
    crops: Crops,
    shares: NDArray[np.float64],
    lexicon: Lexicon,
    proxies: Tensor,
    settings: Settings,
    checkpoint: Path,
    device: torch.device,
    progress: Progress,
) -> TransformerEncoder:
    """It starts from where the encoder placed the writers: its `proxies`."""
    torch.manual_seed(settings.seed)
    network = TransformerNetwork(*_pretrained(settings), lexicon, settings.size)
    learner = Learner(network, functional.normalize(proxies), works, shares, settings.sharpness).to(device)
    layers = [value for value in network.pretrained.parameters() if value.requires_grad]
    groups = [
        {"params": layers, "lr": 1.4e-4, "weight_decay": 0.01, "warm_up": 0.05, "longest_gradient": 2.0},
        {"params": [network.outline_vectors], "lr": 5e-4, "weight_decay": 0.0},
        {"params": network.projection.parameters(), "lr": 1e-3, "weight_decay": 0.1},
        {"params": [learner.proxies], "lr": 8e-4, "weight_decay": 0.0},
    ]

    def batch(rng: np.random.Generator) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        length = int(rng.choice(_CROPS))
        writers = rng.choice(len(shares), settings.transformer_batch // length, p=shares)
        return crops.draw(writers, length, rng), writers

    steps = max(
        int(settings.transformer_passes * len(works.symbols) / settings.transformer_batch), _LEAST_STEPS
    )
    fit(learner, groups, batch, steps, settings.seed, checkpoint, "Training the transformer", progress)
    return network.cpu().export(torch.tensor(batch(np.random.default_rng(settings.seed))[0][:40]).long())


def _pretrained(settings: Settings) -> tuple[Any, Any]:
    options = {"hidden_dropout_prob": settings.transformer_dropout, "add_pooling_layer": False}
    return load_pretrained(
        settings.transformer, "roberta", "RobertaModel", settings.transformer_layers, **options
    )


def _symbol_vectors(pieces: Tensor, tokeniser: Any, lexicon: Lexicon) -> Tensor:
    """A word is the mean of its pieces, and a placeholder that of the words it stands for."""
    spaced = (lexicon.is_word | np.isin(lexicon.names, list("([–&$#<="))).tolist()
    spellings = [
        " " * space + name.replace("–", "-") for space, name in zip(spaced, lexicon.names, strict=True)
    ]
    for placeholder, examples in _EXAMPLES.items():
        spellings[placeholder] = f" {examples}"
    vectors = torch.stack(
        [pieces[ids].mean(0) for ids in tokeniser(spellings, add_special_tokens=False).input_ids]
    )
    length, small = vectors.norm(dim=1).median(), ~lexicon.is_placeholder & (lexicon.shapes == Shape.LOWER)
    for symbol in np.flatnonzero(lexicon.is_placeholder & (lexicon.shapes == Shape.LOWER)):
        members = np.flatnonzero(small & (lexicon.outlines == symbol)).tolist()
        vectors[symbol] = (vectors[members].sum(0) + pieces[tokeniser.mask_token_id]) / (len(members) + 1)
    # A mean is shorter than its members, and would be drowned by the vector of its place.
    short = torch.tensor(lexicon.is_placeholder)
    vectors[short] = functional.normalize(vectors[short]) * 0.8 * length
    return vectors
