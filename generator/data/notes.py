"""What the closing summary says about the reading."""

from typing import SupportsInt


class Notes(list[str]):
    def tally(self, number: SupportsInt, what: str) -> None:
        """Note how many rows were merged or left out, unless none were."""
        if int(number):
            self.append(f"{what}: {int(number):,}")
