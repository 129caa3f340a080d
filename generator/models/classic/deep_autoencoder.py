"""An autoencoder with three hidden layers."""

from dataclasses import dataclass
from typing import Annotated

from generator.models.classic.autoencoder import Autoencoder, Options
from generator.models.options import Range


@dataclass(frozen=True)
class DeepOptions(Options):
    dropout: Annotated[float, Range(0, 0.95)] = 0.85


@dataclass(frozen=True)
class DeepAutoencoder(Autoencoder):
    """`Autoencoder`, deeper and with heavy dropout, after Kuchaiev and Ginsburg (2017)."""

    OPTIONS = DeepOptions
    HIDDEN = (128, 64, 128)
