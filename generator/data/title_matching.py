"""Which of the titles that members typed are one film."""

from collections import Counter, defaultdict
from collections.abc import Set
from typing import NamedTuple

from generator.data.catalogue import Films
from generator.data.notes import Notes
from generator.data.text import quoted
from generator.data.titles import parse_title, search_key


class _Namesake(NamedTuple):
    film_id: str
    title: str
    year: int | None


def match_titles(uses: Counter[str], catalogue: Films, notes: Notes) -> dict[str, str]:
    """A film id for each title: the catalogue's, or else the film's best spelling.

    That is the commonest of those with a year, or of all if none has one.
    """
    named: dict[str, list[_Namesake]] = defaultdict(list)
    also_named: dict[str, list[_Namesake]] = defaultdict(list)
    for film in catalogue.values():
        named[search_key(film.title)].append(_Namesake(film.id, film.title, film.year))
        for other in film.other_titles:
            also_named[search_key(other)].append(_Namesake(film.id, other, film.year))

    parsed = {text: parse_title(text) for text in uses}
    film_ids, doubtful = {}, []
    # Titles with a year go first, so that one without can join the only film of its name.
    for text in sorted(uses, key=lambda text: (not parsed[text].year, -uses[text], text)):
        title, year, _ = parsed[text]
        key = search_key(title)
        fitting = _fitting(title, year, named[key]) or _fitting(title, year, also_named[key])
        if len(fitting) == 1:
            (film_ids[text],) = fitting
            continue
        # The film called 300 is not the catalogue's film number 300.
        film_ids[text] = f"{text} (title)" if text in catalogue else text
        named[key].append(_Namesake(film_ids[text], title, year))
        if fitting:
            doubtful.append(text)

    notes.tally(len(uses) - len(set(film_ids.values())), "Other spellings of a title, merged")
    if doubtful:
        such = f"such as {quoted(doubtful[0])}, kept apart until they have a year or an id"
        notes.tally(len(doubtful), f"Titles that fit several films, {such}")
    twins = [films for films in named.values() if _differ_by_article_alone(films)]
    if twins:
        such = " and ".join(quoted(film.title) for film in twins[0][:2])
        notes.tally(
            len(twins), f"Titles that differ only by an article, such as {such}, kept apart"
        )
    return film_ids


def with_earlier_ids(
    film_ids: dict[str, str], catalogue: Films, earlier: Set[str]
) -> dict[str, str]:
    """The same, but a film keeps an earlier id for as long as anyone still spells it so.

    Otherwise one new row could move its page, and make it new to every list.
    """
    kept = {
        film_id: text
        for text, film_id in sorted(film_ids.items())
        if text in earlier
        and film_id not in earlier
        and catalogue.keys().isdisjoint({text, film_id})
    }
    return {text: kept.get(film_id, film_id) for text, film_id in film_ids.items()}


def _differ_by_article_alone(namesakes: list[_Namesake]) -> bool:
    undated = any(film.year is None for film in namesakes)
    return undated and len({_with_article(film.title) for film in namesakes}) > 1


def _fitting(title: str, year: int | None, namesakes: list[_Namesake]) -> set[str]:
    """Without a year to go by, the article counts: Heat is not The Heat."""
    alike = [film for film in namesakes if _with_article(film.title) == _with_article(title)]
    same_year = [film for film in alike if film.year == year]
    if year and not same_year:
        same_year = [film for film in namesakes if film.year == year]
    return {film.film_id for film in same_year or [f for f in alike if None in (year, f.year)]}


def _with_article(title: str) -> str:
    return search_key(f"- {title}")
