"""The models by name. Each is imported on first use, so that listing them loads no library."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from generator.models.base import Model

DEFAULT_MODEL = "nightreel"

MODELS = {
    "nightreel": "nightreel:Nightreel",
    "popular": "popular:Popular",
}


def model_named(name: str) -> "type[Model]":
    model: type[Model] = resolve_name(f"generator.models.{MODELS[name]}")
    return model
