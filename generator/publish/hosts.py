"""Whether a site still fits the common free hosts."""

from collections.abc import Iterator, Mapping

CLOUDFLARE_FILES = 20_000
CLOUDFLARE_FILE_BYTES = 25 * 2**20
GITHUB_BYTES = 10**9

SHRINK = "To shrink it, see film_page_min_ratings and user_pages in the settings."


def host_warnings(sizes: Mapping[str, int]) -> Iterator[str]:
    """A line for each limit that a site with files of these sizes is past."""
    if len(sizes) > CLOUDFLARE_FILES:
        yield (
            f"The site has {len(sizes):,} files, and Cloudflare Pages' free plan takes "
            f"{CLOUDFLARE_FILES:,}. {SHRINK}"
        )
    largest = max(sizes, key=sizes.__getitem__)
    if sizes[largest] > CLOUDFLARE_FILE_BYTES:
        yield (
            f"{largest} is {sizes[largest] / 2**20:.1f} MiB, and Cloudflare Pages takes files of "
            f"up to {CLOUDFLARE_FILE_BYTES // 2**20} MiB."
        )
    if (total := sum(sizes.values())) > GITHUB_BYTES:
        yield f"The site is {total / 10**9:.2f} GB, and GitHub Pages takes 1 GB. {SHRINK}"
