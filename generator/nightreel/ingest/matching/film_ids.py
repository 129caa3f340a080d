"""Give each film that members mention an id: the catalogue's, or one of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from nightreel.domain.film import Film
from nightreel.domain.resolver import Fit, Match, Mention, Resolver, titles_of
from nightreel.domain.titles import dated_title, parse_title, search_key
from nightreel.ingest.catalogue import Films, untitled, with_titles
from nightreel.ingest.dataset_in_progress import Doubts
from nightreel.ingest.matching.corrections import NONE_OF_THESE, Corrections
from nightreel.ingest.matching.uncatalogued import Together, UncataloguedFilms


class Identified(NamedTuple):
    ids: dict[Mention, str]  # without those that are no films
    films: Films  # those that the catalogue lacks
    doubts: Doubts


def look_up(
    mentions: Iterable[Mention], resolver: Resolver, together: Together, corrections: Corrections
) -> dict[Mention, tuple[Mention, Match | None]]:
    """Each mention of a film, as corrected, with its match: None if the owner says it has none."""
    answers = {mention: corrections.answer(mention) for mention in mentions}
    matches = resolver.resolve_all((it for it in answers if not answers[it]), together)
    found: dict[Mention, tuple[Mention, Match | None]] = {}
    for mention, answer in answers.items():
        if answer is None:
            found[mention] = mention, matches[mention]
        elif len(ids := resolver.by_id(mention._replace(id=""))) == 1:
            found[mention] = mention, Match(ids, Fit.TITLE)  # the answer is for a namesake
        elif isinstance(answer, Mention):
            found[mention] = answer, resolver.resolve(answer)
        elif answer == NONE_OF_THESE:
            found[mention] = mention, None
    return found


def identify(
    uses: Mapping[Mention, int],
    catalogue: Films,
    resolver: Resolver,
    together: Together,
    corrections: Corrections,
    earlier_ids: Iterable[str],
) -> Identified:
    """`resolver` is the catalogue's, and learns the titles that come with a film's id."""
    for mention in uses:
        if (mention.imdb_id or mention.tmdb_id) and len(linked := resolver.by_id(mention)) == 1:
            resolver.add(with_titles(catalogue[linked[0]], titles_of(mention)))
    found = look_up(uses, resolver, together, corrections)
    matches = _by_imdb_id(found, catalogue)

    def turn(mention: Mention) -> tuple[object, ...]:
        """The better described go first, so that a title with no year can join its only film."""
        it = found[mention][0]
        return not it.imdb_id, not it.tmdb_id, not it.year, -uses[mention], _spelling(it), repr(it)

    ids: dict[Mention, str] = {}
    unknown = UncataloguedFilms()
    for mention in sorted(found, key=turn):
        meant, match = found[mention][0], matches[mention]
        rivals = not (meant.year or meant.imdb_id or meant.tmdb_id) and unknown.fitting(meant)
        if match.sure and (not rivals or resolver.by_id(meant)):
            ids[mention] = match.sure
        else:
            unknown.add(mention, meant, may_join=not (match.ids and rivals))
    groups = unknown.groups(together)

    films, doubts = {}, {}
    film_ids = _new_ids(
        [[found[it][0] for it in group] for group in groups], catalogue, earlier_ids
    )
    for film_id, group in zip(film_ids, groups, strict=True):
        ids |= dict.fromkeys(group, film_id)
        commonest = sorted(group, key=lambda it: (not found[it][0].year, -uses[it]))
        films[film_id] = _film(film_id, [found[it][0] for it in commonest])
    for film_id, group in zip(film_ids, groups, strict=True):
        if all(found[it][1] is not None for it in group):
            candidates = [id_ for it in group for id_ in matches[it].ids]
            candidates += [ids[other] for other in unknown.doubts(group[0])]
            doubts[film_id] = tuple(id_ for id_ in dict.fromkeys(candidates) if id_ != film_id)
    return Identified(ids, films, doubts)


def _by_imdb_id(
    found: Mapping[Mention, tuple[Mention, Match | None]], catalogue: Films
) -> dict[Mention, Match]:
    """Where the catalogue has no IMDb ids, one id is still one film, and two are two."""
    claims = defaultdict(set)
    for meant, match in found.values():
        if meant.imdb_id and match and match.sure and not catalogue[match.sure].imdb_id:
            claims[match.sure].add(meant.imdb_id)
    linked = {
        imdb_id: Match((film_id,), Fit.TITLE if len(imdb_ids) == 1 else Fit.DOUBTFUL)
        for film_id, imdb_ids in sorted(claims.items())
        for imdb_id in imdb_ids
    }
    return {
        it: linked.get(meant.imdb_id or "", match or Match())
        for it, (meant, match) in found.items()
    }


def _spelling(mention: Mention) -> str:
    """As it was typed, where its id is that."""
    if mention.id and parse_title(mention.id).title == mention.title:
        return mention.id
    if not mention.title:
        return mention.imdb_id or ""
    return dated_title(mention.title, mention.year)


def _new_ids(
    groups: list[list[Mention]], catalogue: Films, earlier_ids: Iterable[str]
) -> list[str]:
    """A film's id is its best spelling, or an earlier id for as long as anyone still spells it so.

    Otherwise one new row could move its page, and make it new to every list.
    """
    earlier, taken, ids = set(earlier_ids), set(catalogue), []
    shared = Counter(text for group in groups for text in set(map(_spelling, group)))
    for group in groups:
        first = group[0]
        mark = first.imdb_id or first.tmdb_id or first.address.rstrip("/").rpartition("/")[2]
        options = [
            text + suffix
            for text in map(_spelling, group)
            for suffix in ("", f" {mark}")[shared[text] > 1 and bool(mark) : 1 + bool(mark)]
        ]
        film_id = next((id_ for id_ in options if id_ in earlier and id_ not in taken), options[0])
        while film_id in taken:  # the film called 300 is not the catalogue's film number 300
            film_id += " (title)"
        taken.add(film_id)
        ids.append(film_id)
    return ids


def _film(film_id: str, mentions: list[Mention]) -> Film:
    best = mentions[0]
    film = Film(film_id, best.title or untitled(film_id), best.year, best.other_titles)
    imdb_id = next((it.imdb_id for it in mentions if it.imdb_id), None)
    tmdb_id = next((it.tmdb_id for it in mentions if it.tmdb_id), None)
    # Another member's mere spelling, with or without an article, is no other title.
    titles = (title for it in mentions for title in titles_of(it))
    film = with_titles(film, [it for it in titles if search_key(it) != search_key(film.title)])
    return film._replace(imdb_id=imdb_id, tmdb_id=tmdb_id)
