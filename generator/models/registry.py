"""The models by name. Each is imported on first use, so that listing them loads no library."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from generator.models.base import Model


class Entry(NamedTuple):
    place: str  # its module within this package, and its class
    summary: str  # for the site


DEFAULT_MODEL = "nightreel"

MODELS = {
    "nightreel": Entry("nightreel:Nightreel", "Two factorisations in a learned blend"),
    "popular": Entry("popular:Popular", "Most liked first"),
    "weighted": Entry("classic.weighted:Weighted", "The weighted rating of the charts"),
    "classic-mf": Entry("classic.mf:ClassicMf", "Ten factors, fitted to the ratings alone"),
    "item-knn": Entry("classic.item_knn:ItemKnn", "Films rated like those that you liked"),
    "user-knn": Entry("classic.user_knn:UserKnn", "What the users most like you liked"),
    "plot": Entry("classic.plot:Plot", "Plots like those of the films that you liked"),
    "content": Entry("classic.content:Content", "The same people, keywords, genres and tags"),
    "genre-knn": Entry("classic.genre_knn:GenreKnn", "The films nearest to your mix of genres"),
    "genre-svm": Entry("classic.genre_svm:GenreSvm", "A support vector machine for each user"),
    "kmeans": Entry("classic.kmeans:Clusters", "The ratings of your cluster of users"),
    "kd-tree": Entry("classic.kd_tree:KdTree", "Your ratings of films with like genres and cast"),
    "autoencoder": Entry("classic.autoencoder:Autoencoder", "A network with one hidden layer"),
    "deep-autoencoder": Entry(
        "classic.deep_autoencoder:DeepAutoencoder", "A network with three hidden layers"
    ),
    "hybrid": Entry("classic.hybrid:Hybrid", "0.7 of deep-autoencoder and 0.3 of kd-tree"),
}

# Those that can say how alike two films are. Each is a `classic.neighbours.FilmNeighbours`.
NEIGHBOUR_MODELS = ("plot", "content", "genre-knn", "kd-tree", "item-knn")


def model_named(name: str) -> "type[Model]":
    model: type[Model] = resolve_name(f"generator.models.{MODELS[name].place}")
    return model
